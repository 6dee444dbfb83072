"""Numbers, matrices and points as people type or paste them."""
