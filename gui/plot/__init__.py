"""The live plot and its gestures."""
