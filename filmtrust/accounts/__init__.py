"""Members, and the ways in: invitations, reset links and API tokens."""
