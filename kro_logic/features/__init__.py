"""What each command does, as a stage on the model."""
