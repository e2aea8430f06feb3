"""Reads documents into blocks, and writes blocks as documents. All of it runs in a child process."""
