"""The volume of the speaker and the microphone."""
