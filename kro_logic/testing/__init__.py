"""Test files in which authors say what their RGDs should make of an instance."""
