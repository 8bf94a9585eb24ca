"""Members arriving and leaving: one at a time, from a data set, or simulated."""
