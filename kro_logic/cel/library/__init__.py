"""CEL's functions. Each module's `FUNCTIONS` implements part of the table of signatures."""
