"""Talks to `sensemill serve`."""
