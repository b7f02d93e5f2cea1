"""Schema sources, bundled schemas and the admission of objects."""
