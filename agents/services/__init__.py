"""What several features share, such as accounts, documents and the web."""
