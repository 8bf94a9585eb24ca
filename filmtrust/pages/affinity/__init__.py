"""Pages that compare a member with other people."""
