"""Schemas of kinds, SimpleSchema, and what the API server admits."""
