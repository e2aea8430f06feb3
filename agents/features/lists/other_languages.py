"""Takes requests about lists, in the languages of resources/languages."""

from agents.contracts.match import Match
from agents.language.list_names import SHOPPING, TO_DO
from agents.reflex.languages.lexicon import Piece
from agents.reflex.languages.request import OWN_NOUNS, Request

_LISTS = ("shopping", "todo", "own_list", "list")
_ADDING = ("add", "set")


def match(request: Request) -> Match | None:
    if request.has("lists") and request.is_only("lists", "ask", "question", "all"):
        return Match("todo", {"action": "lists"})
    if not request.has(*_LISTS):
        return None
    before, cue, after = request.around(*_LISTS)
    name = _name(cue, request)
    args = {"list": name} if name else {}
    rest = request.part([*before.pieces, *after.pieces])
    if rest.is_only("ask", "question", "onto", "all"):
        return Match("todo", {"action": "list", **args})
    if name and rest.has("clear") and rest.is_only("clear", "all"):
        return Match("todo", {"action": "clear", **args})
    if not after.is_only(*_ADDING, "cancel"):
        return None
    before = before.trimmed(first=["polite"], last=["the"])
    if len(before.pieces) < 2:
        return None
    first, *_, preposition = before.pieces
    has_its_verb_first = first.is_a(*_ADDING, "cancel")
    verbs = request.part([first, *after.pieces] if has_its_verb_first else after.pieces)
    words = before.part(before.pieces[1 if has_its_verb_first else 0 : -1])
    item = _item(words, is_shopping=name == SHOPPING)
    if item and verbs.has("cancel") and not verbs.has("add") and preposition.is_a("onto", "off_of"):
        return Match("todo", {"action": "remove", "item": item, **args})
    is_an_order = verbs.has(*_ADDING) or not (words.has("ask", "question") or request.text.endswith("?"))
    if item and is_an_order and preposition.is_a("onto") and not verbs.has("cancel"):
        return Match("todo", {"action": "add", "item": item, **args})
    return None


def _name(cue: Piece, request: Request) -> str:
    if cue.is_a("shopping", "todo"):
        return SHOPPING if cue.is_a("shopping") else TO_DO
    # The name is the piece's last word, or the start of that.
    return request.part([cue]).written.split()[-1][: len(cue.value)] if cue.value else ""


def _item(words: Request, *, is_shopping: bool) -> str:
    """The entry. On a shopping list, "and" stands between two entries."""
    words = words.trimmed(first=["polite", "me"], last=["polite"])
    if words.has(*_LISTS, *OWN_NOUNS, "not") or words.is_only("all", "it"):
        return ""
    if not is_shopping:
        return words.written
    groups: list[list[Piece]] = [[]]
    for piece in words.pieces:
        if piece.is_a("and") or words.text[: piece.start].rstrip().endswith(","):
            groups.append([])
        if not (piece.is_a("and") or (piece.is_a("the") and not groups[-1])):
            groups[-1].append(piece)
    entries = [words.part(each) for each in groups if each]
    has_a_further_order = any(each.pieces[0].is_a(*_ADDING, "cancel") for each in entries)
    return "" if has_a_further_order else ", ".join(each.written for each in entries)
