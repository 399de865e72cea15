"""`--no-solutions`: the solutions are taken out, and then what is left is run."""
