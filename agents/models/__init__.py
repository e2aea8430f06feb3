"""Model servers and the context budget."""
