"""Covariances, covariance cases, Gaussian classes and the distributions of their scores."""
