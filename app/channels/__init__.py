"""The ways in and out of Warden: the voice, the chat window, D-Bus and the terminal."""
