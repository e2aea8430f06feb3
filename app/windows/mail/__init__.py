"""The Mail page: its list, its reader and its form for writing."""
