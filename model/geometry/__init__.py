"""Where each class wins: along lines, over a view, and pair by pair."""
