"""A note's links and tags, as Obsidian writes them."""

import contextlib
import re
from urllib.parse import unquote

import yaml

WIKI_LINK = re.compile(r"!?\[\[([^\[\]|#\n]*?)\\?(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]")
_MARKDOWN_LINK = re.compile(r"\]\(<?([^():#<>\n]{1,500}\.md)(?:#[^()\n]*)?>?\)")
_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")
_CODE = re.compile(r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`")
_PROPERTIES = re.compile(r"(?s)\A\s*---[ \t]*\n(.{0,10000}?)\n---[ \t]*(?:\n|\Z)")


def body_of(text: str) -> str:
    return _PROPERTIES.sub("", text, 1)


def _listed(text: str, *names: str) -> list[str]:
    properties = None
    with contextlib.suppress(yaml.YAMLError, RecursionError):
        if found := _PROPERTIES.match(text):
            properties = yaml.load(found[1], yaml.BaseLoader)
    values = [properties.get(name) for name in names] if isinstance(properties, dict) else []
    items = (each for value in values for each in (value.split(",") if isinstance(value, str) else value or ()))
    return [each.strip() for each in items if isinstance(each, str) and each.strip()]


def aliases(text: str) -> tuple[str, ...]:
    return tuple(_listed(text, "aliases", "alias"))


def tags(text: str) -> tuple[str, ...]:
    stated = [word.lstrip("#") for each in _listed(text, "tags", "tag") for word in each.split()]
    return tuple(dict.fromkeys(each.casefold() for each in (*stated, *_TAG.findall(_CODE.sub(" ", body_of(text))))))


def links(text: str) -> tuple[str, ...]:
    text = _CODE.sub(" ", text)
    targets = [*(found[1] for found in WIKI_LINK.finditer(text)), *map(unquote, _MARKDOWN_LINK.findall(text))]
    return tuple(dict.fromkeys(each.strip().removesuffix(".md") for each in targets if each.strip()))


def spoken(text: str) -> str:
    return WIKI_LINK.sub(lambda found: found[2] or found[1], body_of(text)).strip()
