"""Lights, plugs, heating, locks and scenes, through the user's Home Assistant."""
