"""Exercises whose right answers, and typical wrong ones, are computed from real models."""
