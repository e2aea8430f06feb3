"""The time and the date, here and in other places."""
