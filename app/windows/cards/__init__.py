"""Answers that are things: a timer that counts down, a list that can be ticked, and the like."""
