"""Side panels. Each reads the store and sends it edits."""
