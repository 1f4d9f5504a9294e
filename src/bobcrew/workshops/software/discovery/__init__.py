"""Discovery: documents for a repository that has code and none, and the choice of what to do next."""
