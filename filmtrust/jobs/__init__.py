"""Background work. The database is the record of it; the broker only wakes a worker."""
