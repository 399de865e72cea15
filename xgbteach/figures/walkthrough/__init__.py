"""The walkthrough: a class for a projector, on any Example."""
