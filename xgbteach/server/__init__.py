"""The server's plumbing: a learner's copy of the lessons, and JupyterLab opened on it."""
