"""Any tree model: loading it, its trees as arrays, and its numbers worked out again."""
