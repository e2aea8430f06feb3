"""The stored alarms, reminders and scheduled prompts, and the record of when they fired."""
