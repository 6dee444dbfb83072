"""Reading and writing files and typed text."""
