"""Claims batches under leases, and does their jobs."""
