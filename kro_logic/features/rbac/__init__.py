"""`kro-logic rbac`."""
