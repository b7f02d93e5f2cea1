"""What applying new RGDs over old ones does, and whether it is safe."""
