"""Durable jobs. Only `engine` imports DBOS, so reading or submitting a job stays quick."""
