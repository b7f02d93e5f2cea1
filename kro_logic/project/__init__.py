"""Which files a run has, and its settings."""
