"""Hand-solvable variants of an exercise."""
