"""A scene on show: live in Jupyter, or frozen for a page."""
