"""What belongs to the lessons: their notebooks, examples, exercises and experiments."""
