"""Tools, one noun a file."""
