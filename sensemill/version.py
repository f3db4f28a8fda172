"""The version of sensemill, which runs and batches record."""

__version__ = "0.2.0"
