"""Findings: their wording, fixes, suppression and output formats."""
