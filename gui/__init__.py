"""The window, and the painter that it shares with exports."""
