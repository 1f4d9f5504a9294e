"""Moving a store: into PostgreSQL, into a backup, and out of one."""
