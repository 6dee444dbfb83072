"""Results as JSON values and as numeric tables."""
