"""The assistant itself: it takes a request, decides what may be done, and does it. See docs/developing.md."""
