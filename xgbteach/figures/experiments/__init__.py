"""The experiments of lessons 4 and 6: data whose truth is known, and a figure for each."""
