"""Numbers and models in, SVG, HTML or matplotlib Axes out."""
