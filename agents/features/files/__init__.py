"""Finding, reading, changing and tidying files."""
