"""What users type and load, and fitting classes to it."""
