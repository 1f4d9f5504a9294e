"""Durable jobs. Only `engine` and `queues` import DBOS, so reading or submitting a job stays quick."""
