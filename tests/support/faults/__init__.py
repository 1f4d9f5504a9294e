"""The fault run: a team at work, faults that strike it on a seeded schedule, and what must hold afterwards."""
