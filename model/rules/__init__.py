"""Decision rules: their specification, their loss matrix and their compiled form."""
