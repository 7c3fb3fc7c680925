"""Runs the jobs of a batch in this process, in worker processes or on a cluster."""
