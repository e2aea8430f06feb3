"""Work of several steps: proposed, checked, approved once, and verified step by step."""
