"""The reflexes of the languages other than English. All that is particular to one of them is data."""
