"""The performance of a rule on Gaussian classes: error rates, bounds and ROC curves."""
