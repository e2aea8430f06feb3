"""The model servers that can be picked by name."""

PRESETS = {
    "Claude": "https://api.anthropic.com/v1",
    "GPT": "https://api.openai.com/v1",
    "Gemini": "https://generativelanguage.googleapis.com/v1beta/openai",
    "OpenRouter": "https://openrouter.ai/api/v1",
    "Ollama’s cloud": "https://ollama.com",
    "llama.cpp": "http://127.0.0.1:8080/v1",
    "LM Studio": "http://127.0.0.1:1234/v1",
    "vLLM": "http://127.0.0.1:8000/v1",
}
