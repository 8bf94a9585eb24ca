"""Loads catalogues and background ratings, and merges duplicate films."""
