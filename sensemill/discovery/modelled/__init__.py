"""Findings from a model's prototypes, for the paper's method and for doing without the encoder."""
