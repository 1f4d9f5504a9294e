"""The conversation: rooms, the inbox, and the flow from a request to a built thing."""
