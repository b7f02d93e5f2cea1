"""Making values: examples, candidates and texts."""
