"""Headlines, from the feeds that the user picks."""
