"""An offline checker for kro ResourceGraphDefinitions."""

__version__ = "0.1.0"
