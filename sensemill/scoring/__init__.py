"""The sense of each use, and the probability that the lexicon lacks it."""
