"""Finds how the division of a word's uses differs between two corpora."""
