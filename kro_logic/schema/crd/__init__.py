"""What the API server reads from a CustomResourceDefinition."""
