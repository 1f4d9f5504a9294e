"""Sprints that any of a team's workers may carry, although they share no files."""
