"""What `warden doctor` tries. Each check returns what it found, or raises an error with the cause and the fix."""
