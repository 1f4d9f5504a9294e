"""Language models. Only `client` imports pydantic-ai, which is slow to load."""
