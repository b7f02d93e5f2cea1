"""`graph`."""
