"""The words that the user has taught Warden to spell."""
