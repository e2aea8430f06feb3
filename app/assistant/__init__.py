"""The resident assistant, without its windows. All of it runs on the seat's loop."""
