"""Other programs' windows, their controls, the keyboard and the clipboard, on X11 and on Wayland."""
