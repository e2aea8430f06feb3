"""HTML and Markdown, in and out."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdown_it import MarkdownIt

from agents.contracts.errors import ToolError
from agents.platform.files import decode_page
from agents.services.documents.blocks import Block, Scan, Span, Table, Text, squared, text

_UNSEEN = {"script", "style", "head", "template", "svg", "noscript", "iframe", "object", "select"}
_APART = {
    "p", "div", "section", "article", "header", "footer", "main", "nav", "aside", "blockquote", "figure", "form",
    "figcaption", "dt", "dd", "hr", "address", "details", "summary", "center", "tr", "td", "body",
}  # fmt: skip
_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "code": "code"}
_SAFE_LINK = re.compile(r"(?:https?|mailto):", re.IGNORECASE)


def read_html(path: Path) -> list[Block]:
    if (source := decode_page(path.read_bytes())) is None:
        raise ToolError(f"{path} isn't a text file.")
    return from_html(source)


def from_markdown(source: str) -> list[Block]:
    return from_html(MarkdownIt("commonmark", {"html": False}).enable("table").render(source))


def from_html(source: str) -> list[Block]:
    walk = _Walk()
    walk.visit(BeautifulSoup(source, "lxml"), Span(""), Text([]))
    walk.end(Text([]))
    return walk.blocks


class _Walk:
    """Collects blocks while it walks an HTML tree."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._spans: list[Span] = []

    def visit(self, parent: Tag, style: Span, shape: Text, depth: int = 0) -> None:
        start = str(parent.get("start", ""))
        number = int(start) if start.isdecimal() else 1
        for node in parent.children:
            if type(node) is NavigableString:
                self._spans.append(replace(style, text=re.sub(r"\s+", " ", node)))
            elif not isinstance(node, Tag) or node.name in _UNSEEN or node.has_attr("hidden"):
                continue
            elif node.name in ("br", "img"):
                self._spans.append(replace(style, text="\n" if node.name == "br" else str(node.get("alt", ""))))
            elif node.name == "pre":
                self.end(shape)
                self.blocks.append(text(node.get_text().strip("\n"), "code"))
            elif node.name == "table" and not node.find("table"):
                self.end(shape)
                self.blocks += _table(node)
            elif inner := _shape(node.name, parent.name, shape, depth, number):
                self.end(shape)
                self.visit(node, style, inner, depth + (node.name == "li"))
                self.end(inner)
                number += node.name == "li"
            elif node.name == "a" and _SAFE_LINK.match(link := str(node.get("href", ""))):
                self.visit(node, replace(style, link=link), shape, depth)
            else:
                changed = {_STYLES[node.name]: True} if node.name in _STYLES else {}
                self.visit(node, replace(style, **changed), shape, depth)  # type: ignore[arg-type]

    def end(self, shape: Text) -> None:
        spans: list[Span] = []
        for span in self._spans:
            after_space = not spans or spans[-1].text[-1].isspace()
            words = span.text.lstrip(" ") if after_space else span.text
            if words:
                spans.append(replace(span, text=words))
        while spans and not spans[-1].text.strip():
            spans.pop()
        if spans:
            self.blocks.append(
                replace(shape, spans=[*spans[:-1], replace(spans[-1], text=spans[-1].text.rstrip())])
            )
        self._spans = []


def _shape(name: str, parent: str, around: Text, depth: int, number: int) -> Text | None:
    if re.fullmatch("h[1-6]", name):
        return Text([], "heading", int(name[1]))
    if name == "li":
        return Text([], "number" if parent == "ol" else "bullet", depth, number)
    return around if name in _APART or name in ("ul", "ol") else None


def _table(table: Tag) -> Iterator[Block]:
    if table.caption:
        yield text(table.caption.get_text(" ", strip=True))
    rows = []
    for line in table.find_all("tr"):
        row: list[str] = []
        for cell in line.find_all(["td", "th"]):
            span = str(cell.get("colspan", ""))
            width = min(int(span), 100) if span.isdecimal() else 1
            row += [" ".join(cell.get_text(" ").split())] + [""] * (width - 1)
        rows += [row] if any(row) else []
    if rows:
        yield Table(rows)


def as_markdown(blocks: Iterable[Block], *, exact: bool) -> Iterator[str]:
    """Yields the blocks as Markdown, in pieces. Text is escaped only if `exact`: a model reads it better plain."""
    previous = ""
    for block in blocks:
        kind = block.kind if isinstance(block, Text) else "other"
        if not previous:
            yield ""
        elif kind == previous and kind in ("bullet", "number"):
            yield "\n"
        else:
            yield "\n\n"
        previous = kind
        if isinstance(block, Scan):
            yield f"[Page {block.page} is a picture. Read it with page={block.page}.]"
        elif isinstance(block, Table):
            yield f"## {block.name}\n\n" if block.name else ""
            for index, row in enumerate(squared(block) if exact else block.rows):
                cells = (" ".join(_escaped(cell, exact).split()).replace("|", r"\|") for cell in row)
                line = f"| {' | '.join(cells)} |"
                if index == 0:
                    yield f"{line}\n|{' --- |' * len(row)}"
                else:
                    yield f"\n{line}"
        elif kind == "code":
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", block.plain)))
            yield f"{fence}\n{block.plain}\n{fence}"
        else:
            indent = "    " * block.level
            lead = {
                "heading": "#" * block.level + " ",
                "bullet": f"{indent}- ",
                "number": f"{indent}{block.number}. ",
            }
            yield lead.get(kind, "") + "".join(_marked(span, exact) for span in block.spans)


def _escaped(words: str, exact: bool) -> str:
    return re.sub(r"[\\`*_\[\]<]|&(?=#?\w+;)|^[#>+-]|(?<=^\d)\.", r"\\\g<0>", words) if exact else words


def _marked(span: Span, exact: bool) -> str:
    core = span.text.strip()
    if not core:
        return span.text
    before, _, after = span.text.partition(core)
    stars = ("**" if span.bold else "") + ("*" if span.italic else "")
    marked = stars + (f"`{core}`" if span.code else _escaped(core, exact)) + stars
    return before + (f"[{marked}]({span.link.replace(' ', '%20')})" if span.link else marked) + after


def as_html(blocks: Sequence[Block], title: str) -> str:
    body = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    head = f'<!doctype html>\n<meta charset="utf-8">\n<title>{html.escape(title)}</title>\n'
    style = (
        "body{font-family:sans-serif;max-width:48em;margin:2em auto}td,th{border:1px solid #999;padding:.3em .6em}"
    )
    return f"{head}<style>{style}table{{border-collapse:collapse}}</style>\n" + str(
        body.render("".join(as_markdown(blocks, exact=True)))
    )
