"""SMTP, with a clear line between a message that wasn't sent and one that may have been."""

import base64
import contextlib
import smtplib
import ssl
from collections.abc import Iterator

from agents.contracts.errors import ToolError
from agents.platform.content_lines import one_line
from agents.services.accounts.network import (
    TIMEOUT,
    Login,
    busy,
    explained,
    host_and_port,
    password_of,
    refused_login,
    speaks_plainly,
    tls,
)

_GREETING = "[127.0.0.1]"
"""Sent in place of this computer's name, which would be written into every message."""


def _secured(host: str, port: int, context: ssl.SSLContext) -> smtplib.SMTP:
    if port not in (25, 587):
        try:
            return smtplib.SMTP_SSL(host, port, _GREETING, timeout=TIMEOUT, context=context)
        except ssl.SSLError as error:
            if not speaks_plainly(error):
                raise
    client = smtplib.SMTP(host, port, _GREETING, timeout=TIMEOUT)
    try:
        client.starttls(context=context)
    except smtplib.SMTPNotSupportedError:
        raise ToolError(
            f"{host} offers no encryption on port {port}, so no password was sent. Use its TLS port."
        ) from None
    return client


@contextlib.contextmanager
def _connected(login: Login) -> Iterator[smtplib.SMTP]:
    host, port = host_and_port(login["smtp"], 587)
    user = login["user"] or login["name"]
    password = login["token"] or password_of(login)
    with explained(host):
        client = _secured(host, port, tls(login))
        client.ehlo()
        try:
            if login["token"]:
                client.auth(
                    "XOAUTH2", lambda asked=None: "" if asked else f"user={user}\1auth=Bearer {password}\1\1"
                )
            elif f"{user}{password}".isascii():
                client.login(user, password)
            elif client.docmd("AUTH PLAIN", base64.b64encode(f"\0{user}\0{password}".encode()).decode())[0] != 235:
                raise refused_login(login, host)
        except smtplib.SMTPAuthenticationError as error:
            raise (busy(host) if error.smtp_code < 500 else refused_login(login, host)) from None
        yield client
        with contextlib.suppress(OSError):
            client.quit()


def check(login: Login) -> None:
    from agents.services.accounts import imap

    with imap.connected(login), _connected(login):
        pass


def send(login: Login, recipients: list[str], data: bytes) -> tuple[bool | None, str]:
    """Sends a message. Returns whether it went, and the reason if it didn't.

    The first value is None if the server broke off after it got the message, so that it may have gone.
    """
    sent: bool | None = False
    try:
        with _connected(login) as client:
            _accepted(client.mail(login["name"]), f"mail from {login['name']}")
            for recipient in recipients:  # It goes to all or to none.
                _accepted(client.rcpt(recipient), recipient)
            sent = None
            try:
                reply = client.data(data)
            except smtplib.SMTPDataError as error:
                reply = (
                    error.smtp_code,
                    bytes(error.smtp_error, "utf-8") if isinstance(error.smtp_error, str) else error.smtp_error,
                )
            if reply[0] == 250:
                sent = True
            elif reply[0] >= 400:
                sent = False
            _accepted(reply, "the message")
    except ToolError as error:
        return sent, str(error)
    return sent, ""


def _accepted(reply: tuple[int, bytes], what: str) -> None:
    if reply[0] not in (250, 251):
        raise ToolError(
            f"The server refused {what}: {reply[0]} {one_line(reply[1].decode(errors='replace'), 150).rstrip('.')}."
        )
