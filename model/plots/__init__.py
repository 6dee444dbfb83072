"""One module per plot type, listed in `registry`. `layers` holds what the feature-space plots share."""
