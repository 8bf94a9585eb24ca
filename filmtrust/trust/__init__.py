"""Follows, their secret levels, blocks, and the rule of who may see whom."""
