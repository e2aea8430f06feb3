"""The types that all other layers share: calls, receipts, tools, features, channels, events and errors."""
