"""Pairing: a sprint of one task, whose agent works in the terminal with the user."""
