"""What Warden knows: facts, recall, the rolling summary and the concept graph."""
