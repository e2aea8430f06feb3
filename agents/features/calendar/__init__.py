"""Events: read from iCalendar, kept as occurrences, and edited."""
