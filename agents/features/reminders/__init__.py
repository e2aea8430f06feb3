"""Reminders, scheduled prompts and the heartbeat. It also rings the alarms, which are stored with them."""
