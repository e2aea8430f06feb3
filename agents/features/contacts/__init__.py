"""Looking up and changing the user's contacts."""
