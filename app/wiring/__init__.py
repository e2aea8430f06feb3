"""Puts Warden together. `features` and `channels` are the two lists to which a new part is added."""
