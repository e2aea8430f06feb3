"""A message that was saved as an .eml file."""

from pathlib import Path

from agents.language.mail_addresses import shown
from agents.services.documents.blocks import Block, text
from agents.services.documents.mail_parsing import parsed


def read(path: Path) -> list[Block]:
    message = parsed(path.read_bytes())
    head = {
        "From": shown(*message["from"]) if any(message["from"]) else "",
        "To": ", ".join(shown(*each) for each in message["to"]),
        "Cc": ", ".join(shown(*each) for each in message["cc"]),
        "Subject": message["subject"],
        "Attachments": ", ".join(name for name, _, _ in message["files"]),
    }
    lines = "\n".join(f"{name}: {value}" for name, value in head.items() if value)
    return [text(part) for part in (lines, *message["text"].split("\n\n")) if part.strip()]
