"""How a member's taste compares with other people's."""
