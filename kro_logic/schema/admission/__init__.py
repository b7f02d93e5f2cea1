"""What the API server does to one concrete object."""
