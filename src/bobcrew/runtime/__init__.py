"""What every part of Bob shares."""
