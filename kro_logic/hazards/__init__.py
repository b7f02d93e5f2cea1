"""The search over all legal instances of an RGD, and the replay of what it finds."""
