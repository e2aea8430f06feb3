"""For each kind of slot, the values that it can take. `kinds` has the table of them."""
