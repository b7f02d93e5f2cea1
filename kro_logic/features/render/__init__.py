"""`render` and `crd`."""
