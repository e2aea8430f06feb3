"""Other programs' windows and controls, the screen, the clipboard and the camera."""
