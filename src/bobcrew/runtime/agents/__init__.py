"""Coding agents: programs that edit a folder or answer questions about it."""
