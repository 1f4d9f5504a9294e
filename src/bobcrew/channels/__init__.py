"""The places where people talk to the crew."""
