"""The text that is selected in another program: read aloud, explained, translated, summarised or rewritten."""
