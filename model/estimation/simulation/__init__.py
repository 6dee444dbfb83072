"""Estimates from simulated samples of known classes."""
