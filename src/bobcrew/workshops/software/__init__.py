"""Sprints by coding agents in a git repository."""
