"""The functions of the public Python API that draw, or open the window. Importing them loads no Qt."""
