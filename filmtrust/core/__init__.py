"""What every other app stands on: the site's own settings, where records came from, and shared helpers."""
