"""Opening applications, files and folders on the desktop."""
