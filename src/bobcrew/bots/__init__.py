"""Runs one bot for one turn."""
