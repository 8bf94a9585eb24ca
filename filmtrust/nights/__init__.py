"""Movie nights."""
