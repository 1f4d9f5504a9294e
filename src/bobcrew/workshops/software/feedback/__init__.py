"""What the user says of the work and of Bob, and the changes to a backlog that follow from it."""
