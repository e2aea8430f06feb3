"""Controlling media players, and playing from YouTube."""
