"""The sense of each content word of running text."""
