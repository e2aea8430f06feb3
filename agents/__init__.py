"""The seat and all that it uses."""
