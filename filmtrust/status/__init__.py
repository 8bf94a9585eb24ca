"""How the site is doing, for its admins."""
