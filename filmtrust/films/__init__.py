"""The catalogue, and search over it."""
