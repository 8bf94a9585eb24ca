"""Named lists, and the watchlist."""
