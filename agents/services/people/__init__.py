"""Who is meant by a name: the address book, and the people in the user's mail and events."""
