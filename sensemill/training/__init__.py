"""Training a model as a job."""
