"""The functions of the public Python API that need no Qt. The commands call them too."""
