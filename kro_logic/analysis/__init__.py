"""One run, from documents to findings and verdicts."""
