"""Finding files, YAML with positions, and the RGD model."""
