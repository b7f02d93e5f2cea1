"""`check` and its fixes."""
