"""Sums, units, currencies, days between dates, and times between zones."""
