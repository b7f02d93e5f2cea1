"""Relations between two types, with a counterexample where one fails."""
