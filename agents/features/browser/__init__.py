"""A real browser, for pages that need scripts, clicks or a form filled in."""
