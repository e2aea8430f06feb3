"""Fetching what Warden runs on: speech models, Ollama and a chat model."""
