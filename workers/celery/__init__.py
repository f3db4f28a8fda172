"""Runs the queue in Celery workers, woken through Redis."""
