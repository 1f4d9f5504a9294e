"""Slack, by Socket Mode or by signed events."""
