"""The worked solution and the equations of given classes."""
