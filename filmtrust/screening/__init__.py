"""Finds clusters of accounts that look fake, for moderators to judge."""
