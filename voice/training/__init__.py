"""Makes a wake word from text."""
