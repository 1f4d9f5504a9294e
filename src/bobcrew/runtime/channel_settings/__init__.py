"""The settings of each chat service. None of them loads its library."""
