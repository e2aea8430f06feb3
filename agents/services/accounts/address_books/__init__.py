"""Reading and writing contacts, as vCards and as exported tables."""
