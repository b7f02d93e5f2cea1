"""The version of kro-logic."""

__version__ = "0.1.0"
