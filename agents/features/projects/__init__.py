"""Projects: their work, money and time."""
