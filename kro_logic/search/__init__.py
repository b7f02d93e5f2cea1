"""Questions about all instances, answered by a witness, a proof or "undecided"."""
