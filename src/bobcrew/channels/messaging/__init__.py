"""Delivery and access, written once for every chat service."""
