"""A member's diary, reviews, watchlist and lists."""
