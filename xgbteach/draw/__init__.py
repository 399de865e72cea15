"""Numbers in, SVG, HTML or matplotlib Axes out. Reads and writes no files."""
