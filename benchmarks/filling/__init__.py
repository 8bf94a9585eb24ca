"""Writes large simulations into the site that Django is set up on."""
