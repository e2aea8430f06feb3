"""A stopwatch, which goes on across a restart."""
