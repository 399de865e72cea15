"""A user's table: read as people save it, and fitted with a sensible model."""
