"""One translator into facts for each kind of input."""
