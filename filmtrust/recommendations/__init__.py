"""Builds snapshots, refreshes each member's outlook, and explains what it says."""
