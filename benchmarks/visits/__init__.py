"""Members' requests, to the site that Django is set up on."""
