"""Numbers: toy data, trees as arrays, importance, replay and experiments. No pictures."""
