"""Application state that does not depend on Qt."""
