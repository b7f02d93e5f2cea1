"""Where the schema of a kind comes from: files, the cache, or a cluster."""
