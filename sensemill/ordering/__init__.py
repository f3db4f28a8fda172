"""Writes a lexicon back with its senses in the order that `mfs` found."""
