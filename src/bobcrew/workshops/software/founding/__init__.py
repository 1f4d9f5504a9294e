"""From what the user wants built to an intent document and milestones in the backlog."""
