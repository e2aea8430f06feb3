"""The assistant itself: what takes a request, decides what may be done, and does it. docs/developing.md has the layers."""
