"""Talking with Warden: whether speech is meant for it, its spoken replies, and approvals put aloud."""
