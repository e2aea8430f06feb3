"""The pages of the main window, in a file each."""
