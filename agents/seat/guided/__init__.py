"""The guided way of asking a small model: code does all that code can, and the model chooses.

`router` says which forms fit a request. `slots` finds the values that they can take, and `offer` makes a
grammar of both. The model picks, `filling` turns the pick into a call, and `guide` tells the user what came of it.
"""
