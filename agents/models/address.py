"""Addresses of model servers, read as Ollama reads OLLAMA_HOST."""

import ipaddress
import re
from urllib.parse import urlsplit

from agents.models.presets import PRESETS

DEFAULT_PORT = 11434
_PUBLIC_HOSTS = {urlsplit(each).netloc for each in PRESETS.values() if each.startswith("https")}


def server_url(address: str) -> str:
    """A full URL for `address`. Raises ValueError if it isn't one."""
    address = address.strip()
    if address.partition("/")[0].lower() in _PUBLIC_HOSTS:
        address = f"https://{address}"
    has_scheme = "://" in address
    try:
        parts = urlsplit(address if has_scheme else f"http://{address}")
        port = parts.port
        if parts.scheme not in ("http", "https") or not address.isprintable() or " " in address:
            raise ValueError(address)
    except ValueError:
        raise ValueError("use an address such as 127.0.0.1:11434 or https://example.org") from None
    # A server told to listen everywhere is reached on this machine.
    host = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname, parts.hostname)
    port = port or ({"http": 80, "https": 443}[parts.scheme] if has_scheme else DEFAULT_PORT)
    host = f"[{host}]" if ":" in str(host) else host
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}"


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_compatible(url: str) -> bool:
    """Whether it is the address of an OpenAI-compatible API, and not Ollama's own."""
    return re.search(r"/v\d+(?:beta|alpha)?\d*(?:/openai)?$", urlsplit(url).path) is not None
