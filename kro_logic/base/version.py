"""The version of kro-logic."""

__version__ = "0.2.0"
