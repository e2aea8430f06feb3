"""Setting, cancelling and snoozing alarms."""
