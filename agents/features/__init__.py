"""All that a user can ask for, in a folder for each noun. docs/developing.md shows how to add one."""
