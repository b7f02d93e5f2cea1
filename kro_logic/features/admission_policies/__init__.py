"""Admission policies in CEL, as a cluster runs them, on the objects that an RGD renders."""
