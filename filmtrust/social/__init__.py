"""Likes, comments, the feed, notifications and reports."""
