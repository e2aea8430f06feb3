"""The commands of `warden`. None of them imports Qt."""
