"""What the columns of a table mean: the label, the features, ids and missing-value codes."""
