"""Estimating classes from labelled rows, and validating the estimate."""
