"""Briefings made from the calendar, tasks and mail, on request or on a schedule."""
