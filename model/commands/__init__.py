"""The subcommands of the command line, one module each. `main.py` parses their arguments."""
