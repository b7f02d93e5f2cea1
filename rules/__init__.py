"""The logic programs that decide every finding."""
