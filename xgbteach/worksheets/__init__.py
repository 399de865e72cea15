"""The trees behind the worksheets: a different one for each student."""
