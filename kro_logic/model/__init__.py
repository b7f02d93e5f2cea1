"""Compiling RGDs: facts, stages, and their order."""
