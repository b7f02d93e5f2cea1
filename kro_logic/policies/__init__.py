"""Users' own rules: loading them, the facts that they read, and asking questions of those."""
