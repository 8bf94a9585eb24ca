"""Brings a member's history in from a file, and takes it out again."""
