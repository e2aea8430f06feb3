"""Adding and removing mail and calendar accounts, and keeping them in step in the background."""
