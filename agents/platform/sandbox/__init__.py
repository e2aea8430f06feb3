"""Runs commands, confined by the kernel or not, so that their whole process tree can be ended."""
