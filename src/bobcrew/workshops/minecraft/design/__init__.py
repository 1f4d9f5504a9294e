"""Designers, which turn a prompt into a blueprint."""
