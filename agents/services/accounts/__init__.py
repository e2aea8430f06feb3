"""Accounts on other computers. All that speaks to one runs in a child process, which alone sees the password."""
