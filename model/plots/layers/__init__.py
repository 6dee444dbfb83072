"""The artists of the feature-space plots, one module for each layer."""
