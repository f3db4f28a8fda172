"""Adaptive Skip-gram: several vectors for each word, trained on a corpus."""
