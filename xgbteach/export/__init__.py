"""Offline pages: handouts, worksheets and reports."""
