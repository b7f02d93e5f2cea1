"""The rule files: their headers, their vocabulary, and the releases that they know."""
