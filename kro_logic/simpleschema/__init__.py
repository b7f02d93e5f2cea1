"""SimpleSchema's type and marker syntax."""
