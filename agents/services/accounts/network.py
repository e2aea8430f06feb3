"""What the protocols share: the password, verified TLS, and errors that name the fix."""

import contextlib
import ssl
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from agents.contracts.errors import ToolError
from agents.services.accounts.providers import provider_of

Login = dict[str, Any]
"""An Account's fields, with `home`, and a `password` or `token` if the keyring isn't to be asked."""
TIMEOUT = 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# An account's last problem is stored as its text, and is told apart by these words.
_BUSY = "is busy, or has had too many requests"
_REFUSED = "refused the password of"


def password_of(login: Login) -> str:
    if not login["password"]:
        from agents.platform import keyring

        login["password"] = keyring.fetch(login["home"], login["key"])
    return str(login["password"])


def tls(login: Login) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=login["certificate"] or None)
    except OSError:
        raise ToolError(f"{login['certificate']} isn't a readable certificate. Choose a PEM file.") from None


def host_and_port(server: str, usual: int) -> tuple[str, int]:
    with contextlib.suppress(ValueError):
        if (parts := urlsplit(server if "//" in server else f"//{server}")).hostname:
            return parts.hostname, parts.port or usual
    raise ToolError(f"{server[:80]!r} isn't a server. Write it as mail.example.org, or mail.example.org:{usual}.")


def secure_host(url: str) -> str:
    """The host of `url`. Raises ToolError for an address that could be overheard."""
    host = host_and_port(url, 443)[0]
    if not url.lower().startswith("https://") and not (url.lower().startswith("http://") and host in _LOOPBACK):
        raise ToolError(f"The address of {host} must start with https://, or others could read it.")
    return host


def speaks_plainly(error: ssl.SSLError) -> bool:
    """Whether the error shows that the server greeted without TLS, and so expects STARTTLS."""
    return getattr(error, "reason", "") in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")


def busy(host: str) -> ToolError:
    return ToolError(f"{host} {_BUSY}. Nothing is wrong with the account; try later.")


def is_a_busy_server(problem: str) -> bool:
    return _BUSY in problem


def is_a_refused_password(problem: str) -> bool:
    return _REFUSED in problem


def refused_login(login: Login, host: str) -> ToolError:
    if login["online"]:
        return ToolError(f"{host} refused the token of {login['name']}. Sign in again in GNOME Online Accounts.")
    provider = provider_of(login["user"] or login["name"])
    advice = provider.advice if provider else ""
    return ToolError(f"{host} {_REFUSED} {login['name']}. Enter it again in Settings. {advice}".strip())


@contextlib.contextmanager
def explained(host: str) -> Iterator[None]:
    """Turns errors into a ToolError that names the fix.

    A library's own message may hold an address or a password, so none is passed on.
    """
    try:
        yield
    except (ToolError, MemoryError):
        raise
    except Exception as error:
        causes: list[BaseException] = [error]
        while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
            causes.append(cause)
        if any("CERTIFICATE_VERIFY_FAILED" in str(each) for each in causes):
            raise ToolError(
                f"The certificate of {host} can't be trusted, so no password was sent. Check the server's name, "
                "or give its authority's certificate in Settings."
            ) from None
        if any(isinstance(each, OSError | EOFError) or "EOF" in str(each) for each in causes):
            raise ToolError(
                f"{host} can't be reached, or broke off. Check the network and the server's name."
            ) from None
        raise ToolError(
            f"{host} answered in a way that Warden can't use ({type(error).__name__}). Check the server's address."
        ) from None
