"""Makes calls of what the phrases in resources/phrases/en/media.yaml find."""

import re
from dataclasses import replace
from typing import Any

from agents.contracts.match import Match
from agents.language.durations import parse_duration
from agents.language.plain import as_written
from agents.reflex.doubts import names_another_service
from agents.reflex.phrases import Heard

_NO_MUSIC = re.compile(
    r"\b(?:games?(?! on the radio| of thrones)|chess|poker|solitaire|sudoku|trivia|quiz|puzzle|pinball|tetris"
    r"|checkers|tic tac toe|hangman|20 questions|scissors|cards|movie|film|video|tv|television|netflix|you ?tube"
    r"|spotify|voice ?mails?|messages?|jokes?|funny|hilarious|(?:on|to|onto) (?:my|the) .*play ?list|facts?|poem"
    r"|(?:news|bulletin)(?!.*(?:radio|fm|podcast|station))|headlines|weather|forecast|e ?mails?|reminders?|events"
    r"|calendar|alarms?|timer|list|lights?|heating|coffee|kettle|vacuum|(?:with|against) (?:me|you|us)$|role|dead"
    r"|along)\b"
    r"|^(?:it|(?:that|this)(?! (?:podcast|audio ?book|radio|station|play ?list))|them|again|back|on|with|about"
    r"|what|how|why|where|when|who|if|from you|you|your)\b(?! (?:american life|\w+ by ))"
)
_SAYS_MORE = re.compile(
    r"\b(?:and|then|but) (?:then )?(?:set|turn|tell|add|remind|open|stop|pause|start|what|not|skip|send|wake)\b"
    r"|\b(?:except|unless|instead of|not by|not from|that is not"
    r"|(?:at|until|after) \d+(?: ?[ap]m|:\d\d| o'?clock)?$|(?:for|in) (?:\d+|an?|half an?) (?:second|minute|hour)s?"
    r"|tomorrow$|every (?:day|morning|night)$|when i\b|in the (?:kitchen|bedroom|car)|living room|media player"
    r"|no (?:wait|sorry)|that (?:goes|sounds|starts)|it goes|i mean|after this|(?:up )?next$)"
)
_AFRESH = re.compile(r"\b(?:latest|newest|most recent|most current|new episode|from the (?:beginning|start))\b")
_SAYS_HOW = re.compile(
    r"\b(?:(?:on|in) (?:shuffle|random)(?: mode| order)?|shuffled|at random|randomly|again$|in (?:the )?queue$"
    r"|from the (?:beginning|start|top)|(?:from )?where (?:i|we) (?:last )?(?:left off|left it|stop(?:ped)?|was)"
    r"|(?:from|in) my (?:music )?(?:library|collection|music(?: folder)?)$)"
)
_SOME = r"(?:(?:all|some|any|a few|a|an|of|the|my|more|random|good) )*"
_MUSIC = r"(?:music|songs?|tracks?|tunes?|hits|stuff|something|anything|everything)"
_BOOK = r"(?:audio ?books?|book)"
_KINDS = [
    (kind, re.compile(form))
    for kind, form in (
        ("podcast", r"(?:.* )?episodes?(?: (?:of|from) (?:the |my )?(?P<name>.+?)(?: podcast)?)?"),
        (
            "podcast",
            rf"{_SOME}(?:(?:latest|newest|new|last) )?podcasts?(?: called| named| from| by)?(?: (?P<name>.+))?",
        ),
        (
            "podcast",
            r"(?:the |my |a )?(?:(?:latest|newest|new) )?(?P<name>.+?)(?:'s)?(?: latest| newest| new)? podcasts?",
        ),
        ("audiobook", rf"{_SOME}{_BOOK}(?: called| named| of)?(?: (?P<name>.+))?"),
        ("audiobook", r"(?:the |my )?(?P<name>.+?)(?: (?:from|in|on)(?: my)?)? audio ?books?"),
        ("radio", rf"{_SOME}(?:fm )?(?:radio|station|fm)(?: station| channel)?(?P<name>)"),
        ("radio", r"(?:the )?(?:radio )?(?:station|channel) (?:called )?(?P<name>.+)"),
        ("radio", r"a (?:radio )?station (?:playing|that plays|with) (?P<name>.+?)(?: music)?"),
        (
            "radio",
            rf"{_SOME}(?P<name>.+?)(?: music)? "
            r"(?:(?:on|in|from)(?: the)? (?:radio|fm)|(?:radio )?(?:station|channel)|radio)",
        ),
        ("radio", r"(?:the )?(?P<name>(?!radio (?:head|ga ?ga))(?!.* by )(?:.* )?(?:radio|fm)(?: .+)?)"),
        (
            "playlist",
            rf"(?:{_SOME}{_MUSIC} (?:from|in|on) )?{_SOME}play ?lists?(?: called| named)?(?: (?P<name>.+))?",
        ),
        ("playlist", rf"(?:{_SOME}{_MUSIC} (?:from|in|on) )?(?:the |my |a )?(?P<name>.+) play ?list"),
        ("artist", r"(?:the )?(?P<name>.+) artist"),
        ("album", r"(?:the |my )?album (?:called )?(?P<name>.+)"),
        ("album", r"(?:the |my )?(?P<name>.+?) album"),
        ("genre", rf"(?:{_SOME}{_MUSIC} (?:from|in) )?(?:the )?(?P<name>.+) genre"),
        (
            "artist",
            rf"(?:{_SOME}{_MUSIC} (?:by|from|of)(?: the (?:artist|band))?|(?:the )?(?:artist|band)) (?P<name>.+)",
        ),
        ("song", r"the (?:song|track) (?:called )?(?P<name>.+)"),
        ("", rf"{_SOME}{_MUSIC}(?: to listen to| files?)?(?P<name>)"),
        ("", rf"(?:some |something |{_SOME}(?=.* {_MUSIC}$))?(?P<name>.*?)(?: {_MUSIC})?"),
    )
]
_NAMES_NOTHING = re.compile(
    r"^(?:(?:favou?rite|usual|current|last|used|played|recent|recently|added|some|a|the|my|this|that|fm|any"
    r"|from|in|radio)(?: |$))*$"
)


def with_the_title(match: Match, heard: Heard) -> Match | None:
    return replace(match, args={**match.args, "query": as_written(match.args["query"], heard.text)})


def in_seconds(match: Match, heard: Heard) -> Match | None:
    if not (seconds := parse_duration(match.args["length"])):
        return None
    goes_forward = match.args.get("way") in ("ahead", "forward")
    return replace(match, args={"action": match.args["action"], "seconds": seconds if goes_forward else -seconds})


def with_what_to_play(match: Match, heard: Heard) -> Match | None:
    """Tells the name from the words around it, which say what kind of thing it is."""
    named = (f"{kind} {match.args[kind]}" for kind in ("station", "book") if kind in match.args)
    words = match.args.get("query") or next(named, "")
    if _SAYS_MORE.search(words) or (_NO_MUSIC.search(words) and " " not in words):
        return None
    args: dict[str, Any] = {"action": "play"}
    if "shuffle" in heard.words or "random" in heard.words:
        args["shuffled"] = True
    if _AFRESH.search(words):
        args["afresh"] = True
    if chapter := re.search(r"(?:\bfrom )?\bchapter (\d{1,3})(?: (?:of|in|from))?", words):
        args["chapter"] = int(chapter[1])
        words = words.replace(chapter[0], " ")
    words = " ".join(_SAYS_HOW.sub(" ", words).split())
    kind, name = next((kind, found["name"]) for kind, form in _KINDS if (found := form.fullmatch(words)))
    name = _NAMES_NOTHING.sub(
        "", re.sub(rf"^my favou?rite (?:{_MUSIC} by )?(?=.)(?!artist|song)", "", name or "")
    ).strip()
    if not kind and (chapter or "read" in match.args.get("resumes", "")):
        kind = "audiobook"
    if not (name or kind) or (not name and kind in ("song", "artist", "genre")):
        kind = "anything"
    if match.args.get("resumes") and kind == "anything":
        return None
    given = {"kind": kind, "query": as_written(name, heard.text) if name else ""}
    args |= {key: value for key, value in given.items() if value}
    # "Play the game" and "let me hear the bus times" name no music, unless the user has a song of that name.
    is_doubtful = (
        _NO_MUSIC.search(words)
        or names_another_service(words)
        or (not kind and re.search(r"\bhear (?:my|the|today)", heard.words))
    )
    return replace(match, args=args, if_known=bool(is_doubtful))
