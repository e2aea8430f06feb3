"""The Calendar page: its grids, and its form for an event."""
