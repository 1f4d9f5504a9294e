"""The places where things get built."""
