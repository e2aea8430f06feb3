"""Reading and writing English: times, numbers, names, the parts of a request, and wording for speech."""
