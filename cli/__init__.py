"""The sensemill command."""
