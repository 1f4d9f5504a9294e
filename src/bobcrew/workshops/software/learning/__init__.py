"""What Bob learns from hints and from ended sprints, and the retrospectives that it holds."""
