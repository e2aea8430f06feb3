"""Reading and writing iCalendar data: events, tasks and subscribed calendars."""
