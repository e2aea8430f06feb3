"""The program: wiring, command line, settings, tray and windows."""
