"""The charts and overlays that the configuration lists, built by the user's own programs."""
