"""Skills: those of a repository, which agents read, and the bank, which none does."""
