"""“What can you do?”, and the model's way to find a tool or to read on in a long result."""
