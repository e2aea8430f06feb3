"""People: read from vCard and CSV, and found by a spoken name."""
