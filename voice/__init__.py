"""Sound in, words out; words in, sound out."""
