"""Measures answers against labelled uses."""
