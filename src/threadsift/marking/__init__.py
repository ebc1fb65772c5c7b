"""Records people's decisions: the file, the names that `mark` takes, and a digest that is kept open for marking."""
