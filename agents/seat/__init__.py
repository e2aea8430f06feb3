"""The seat, Warden's one agent. It takes each request, and has a reflex or the model answer it."""
