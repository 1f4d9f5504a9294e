"""Durable jobs. Only `engine`, `workflows` and `queues` import DBOS, so reading or submitting a job stays quick."""
