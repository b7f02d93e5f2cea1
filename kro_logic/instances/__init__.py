"""Rendering instances; building and replaying witnesses."""
