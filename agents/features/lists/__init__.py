"""Named lists, such as to-do and shopping."""
