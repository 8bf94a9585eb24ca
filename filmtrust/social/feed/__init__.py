"""What members have been watching and writing: `events` finds it, `grouping` folds it, and `stories` fills it in."""
