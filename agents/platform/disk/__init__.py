"""Reading and changing files so that nothing is lost, and each change can be undone."""
