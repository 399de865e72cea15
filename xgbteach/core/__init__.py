"""What the lessons are about: a small table, its tree, gain and the five metrics."""
