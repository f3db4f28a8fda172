"""Accepts runs, does their jobs, and keeps the verdicts on their results."""
