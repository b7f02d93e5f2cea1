"""`types`."""
