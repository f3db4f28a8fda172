"""Stored lexicons, vectors, models and corpora."""
