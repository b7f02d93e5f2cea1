"""kro's SimpleSchema, and the CRD that it expands to."""
