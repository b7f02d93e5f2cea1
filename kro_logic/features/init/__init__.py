"""`init`: a first configuration, from what a repository shows of itself."""
