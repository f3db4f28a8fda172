"""Finds what a lexicon lacks, and what it lists that a corpus never shows."""
