"""A user's table, read as people really save it."""
