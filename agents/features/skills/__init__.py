"""Skills and patterns: written instructions that the model loads when they fit a request."""
