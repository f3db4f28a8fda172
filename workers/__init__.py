"""Does the jobs, in this process or as a Celery worker."""
