"""Accepts submissions, and answers for runs and resources."""
