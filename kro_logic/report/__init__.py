"""Which findings are shown, and in what format."""
