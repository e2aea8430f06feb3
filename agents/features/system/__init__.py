"""The computer itself: power, brightness, radios, modes, disk space and memory."""
