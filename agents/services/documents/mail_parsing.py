"""A message's bytes as plain text. Nothing that it refers to is ever loaded."""

import contextlib
import email.parser
import mimetypes
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import Header, decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, getaddresses
from typing import Any

from agents.platform.content_lines import one_line
from agents.platform.files import decode, decode_page

MAX_TEXT = 200_000
_MOST_PARTS = 500
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = ("p", "div", "br", "tr", "li", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "table", "pre", "hr")


class _Part(Message):
    def get_boundary(self, failobj: Any = None) -> Any:
        """The boundary without line breaks. Python leaves one in where the header is folded."""
        boundary = super().get_boundary()
        return failobj if boundary is None else re.sub(r"\r?\n", "", boundary)


def _text(data: bytes, charset: str | None) -> str:
    return decode(data, charset) or ""


def _raw(value: str | Header | None) -> str:
    """A header's value, unfolded, with any bytes beyond ASCII read as text."""
    if isinstance(value, Header):
        value = "".join(_text(data, None) if isinstance(data, bytes) else data for data, _ in decode_header(value))
    return re.sub(r"\r?\n", "", value or "")[:20_000]


def _decoded(text: str) -> str:
    def words(run: re.Match[str]) -> str:
        try:
            return "".join(
                _text(data, charset) if isinstance(data, bytes) else data for data, charset in decode_header(run[0])
            )
        except (HeaderParseError, ValueError):
            return run[0]

    word = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
    return one_line(re.sub(rf"{word}(?:\s*{word})*", words, text).encode(errors="replace").decode(), 1000)


def _people(message: Message, name: str) -> list[list[str]]:
    texts = [_raw(each) for each in message.get_all(name, [])]
    found = [(name, address) for name, address in getaddresses(texts) if "@" in address]
    found = found or [("", each) for text in texts for each in re.findall(r"[\w.+-]{1,64}@[\w.-]+", text)]
    return [[_decoded(name)[:120], one_line(address, 254)] for name, address in found[:200]]


def _of_html(html: str) -> str:
    import lxml.html
    from lxml.etree import LxmlError

    try:
        root = lxml.html.document_fromstring(
            html.encode(), lxml.html.HTMLParser(encoding="utf-8", remove_comments=True)
        )
    except LxmlError:
        return ""
    for each in list(root.iterdescendants("*")):
        if (
            each.tag in ("script", "style", "head")
            or _HIDDEN.search(each.get("style", ""))
            or "hidden" in each.attrib
        ):
            each.drop_tree()
    for each in root.iter("*"):
        text, tail = (re.sub(r"\s+", " ", part or "") for part in (each.text, each.tail))
        link = each.get("href", "")
        if each.tag in _BLOCKS:
            edge = "\n"
        elif each.tag in ("td", "th"):
            edge = " "
        else:
            edge = ""
        opening = "" if each.tag == "br" else edge
        shown = f" ({link[:200]})" if link.startswith("http") and link not in each.text_content() else ""
        with contextlib.suppress(ValueError):  # A control character.
            each.text = each.text if each.tag == "pre" else opening + text
            each.tail = shown + edge + tail
    return re.sub(r" *\n *", "\n", str(root.text_content()))


def _name(part: Message) -> str:
    given: Any = part.get_param("filename", header="content-disposition") or part.get_param("name")
    if isinstance(header := part.get("content-disposition") or part.get("content-type"), Header):
        given = "".join(re.findall(r'name="?([^";]+)', _raw(header))[:1])
    return _decoded(_raw(collapse_rfc2231_value(given))) if given else ""


def _leaves(part: Message) -> Iterator[tuple[bool, Message]]:
    """Each part that isn't only a container, and whether it is the message's own text."""
    kind = part.get_content_type()
    inside = part.get_payload()
    if kind.startswith("multipart/") and isinstance(inside, list):
        found = [list(_leaves(each)) for each in inside[:_MOST_PARTS] if isinstance(each, Message)]
        if kind == "multipart/alternative":
            texts = [each for each in found if any(own and _bytes(leaf).strip() for own, leaf in each)]
            found = [[leaf for leaf in each if not leaf[0] or each is next(iter(texts), None)] for each in found]
        yield from (leaf for each in found for leaf in each)
    else:
        is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        yield is_text and not _name(part) and part.get_content_disposition() != "attachment", part


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    if isinstance(data, bytes):
        return data
    return b"".join(each.as_bytes() for each in part.get_payload() if isinstance(each, Message))


def _content(part: Message) -> str:
    is_html = part.get_content_type() == "text/html"
    decoder = decode_page if is_html else decode
    text = decoder(_bytes(part)[: 10 * MAX_TEXT], part.get_content_charset()) or ""
    return _of_html(text.replace("\0", "")) if is_html else text.replace("\0", "")


def _files(leaves: list[tuple[bool, Message]]) -> list[tuple[str, str, bytes]]:
    parts = [part for own, part in leaves if not own and "signature" not in part.get_content_type()]
    return [
        (
            _name(part) or f"attachment {number}{mimetypes.guess_extension(part.get_content_type()) or ''}",
            part.get_content_type(),
            _bytes(part),
        )
        for number, part in enumerate(parts, 1)
    ]


def parsed(data: bytes) -> dict[str, Any]:
    """A message's headers, text and attachments. `files` holds each attachment's name, type and bytes."""
    try:
        message: Message = email.message_from_bytes(data, _Part)
        leaves = list(_leaves(message))
        texts = [_content(part) for own, part in leaves if own]
        files = _files(leaves)
        for _, part in leaves:
            if part.get_content_type() == "message/rfc822":
                inner = parsed(_bytes(part))
                texts.append(
                    f"Attached message from {inner['from'][0] or inner['from'][1]}: "
                    f"{inner['subject']}\n\n{inner['text']}"
                )
    except (RecursionError, ValueError, LookupError, TypeError):
        message = email.parser.BytesHeaderParser().parsebytes(data)
        texts = ["This message is damaged or nested too deeply, so its text can't be shown."]
        files = []
    identifiers = {
        name: re.findall(r"<[!-;=?-~]{1,500}>", _raw(message[name]))
        for name in ("message-id", "references", "in-reply-to")
    }
    return {
        "subject": _decoded(_raw(message["subject"])),
        "from": next(iter(_people(message, "from")), [_decoded(_raw(message["from"]))[:120], ""]),
        **{name: _people(message, name) for name in ("to", "cc", "bcc", "reply-to")},
        "message_id": "".join(identifiers["message-id"][:1]),
        "references": (identifiers["references"] or identifiers["in-reply-to"])[-20:],
        "bulk": any(name in message for name in ("list-id", "list-unsubscribe")),
        "text": re.sub(r"\n{3,}", "\n\n", "\n\n".join(texts)).strip()[:MAX_TEXT],
        "files": files,
    }
