"""The names and key phrases of a text, found by rule. They are the concepts where no model has given better."""

import re

from agents.language import words
from agents.language.wording import MONTHS, WEEKDAYS

YOU = "You"
MOST_PHRASES = 8
_LONGEST = 40
_VERBS = words.content(
    """add agree allow appreciate ask ate attend bake became become began begin believe belong bet born borrow
    bought bring broke brought build built buy call came care carry catch change check choose chose climb
    collect come commute cook cost create cut decide dislike drank draw drink drive drove eat end enjoy expect
    expire fall feed feel fell felt find finish fix flew fly follow forget found gave get getting give given go
    goes going gone got gotta grew grow guess happen hate hear heard help hold hope include join keep kept knew
    known learn leave left lend lent let like listen live look lose lost love made make mean meant meet met miss
    move need open order owe own paid park pay pick plan play practise prefer put ran reach read remember remind
    renew rent ride run said sang sat save saw say see seem seen sell send sent serve share show sing sit sleep
    sold sound speak spend spent stand start stay stop study swim take taken talk taught teach think thought
    told took train travel try turn use visit wait wake walk want watch wear went win wish won wore work write
    wrote"""
)
_FILLER = words.content(
    """able above across after again against ago ah all allergic almost along already also always amazing
    another anymore anyone anything anyway around away awesome back bad beautiful because before behind below
    best better between big bit both bye congrats cool couple day down during each early either else enough even
    ever every everyone everything excited fantastic far favorite favourite few fine first four fun glad gonna
    good great haha half happy hard hello here hey hi huge important incredible inside just kind kinda last late
    later least less little long lot lucky main many maybe month more most much myself near never new next nice
    nothing now off often oh ok okay old once one only other out outside per pretty proud quite rather ready
    real recent right same second several since small someone something sometimes soon sorry special still stuff
    such super sure thank thing though three through till time today together tomorrow tonight too tough twice
    two under until up upon usual very wanna way week well while whole within without woah won wonderful wow
    yeah year yep yes yesterday yet yourself"""
) | words.content(" ".join((*MONTHS, *WEEKDAYS)))
_TITLES = r"(?:Dr|Mr|Mrs|Ms|Prof|St)\b\.?"
_TOKEN = re.compile(rf"{_TITLES}|[^\W_]+(?:[-'’&][^\W_]+)*|\S")
_BEFORE_A_NOUN = ("a", "an", "the", "my", "our", "his", "her", "their", "your")
_ALSO_NAMES = ("Will", "May", "Don", "April", "June", "August")
_BEFORE_A_MONTH = ("in", "on", "of", "since", "until", "till", "by", "from", "to", "next", "last", "this", "every")
_PEOPLE = re.compile(
    r"sister|brother|mother|father|mum|mom|dad|son|daughter|wife|husband|partner|(?:boy|girl)?friend|aunt|uncle"
    r"|cousin|niece|nephew|grand(?:ma|pa|mother|father|son|daughter)|neighbou?r|colleague|boss|called|named"
)
"""The words that a person's name follows."""


def concept_key(name: str) -> str:
    """The key of a concept, which is the same for "Dr. Rao", "rao" and "Rao's", and for "the dogs" and "dog"."""
    if words.key(name) in ("i", "me", "my", "we", "you", "user", "the user"):
        return YOU
    name = re.sub(rf"(?i)^{_TITLES} ", "", name)
    return name.lower() if name in _ALSO_NAMES else " ".join(map(words.stem, words.keywords(name)))


def concept_name(phrase: str) -> str:
    name = re.sub(rf"(?i)^(?:the user['’]s|{'|'.join(_BEFORE_A_NOUN)}) |['’]s$", "", phrase.strip(" .,;:"))
    return YOU if concept_key(phrase) == YOU else name[:_LONGEST]


def key_phrases(text: str) -> list[str]:
    """The names in `text`, and then its other key phrases."""
    runs: list[tuple[bool, list[str]]] = []
    before = "."
    joins = False
    tokens = _TOKEN.findall(re.sub(r"https?://\S+", " , ", text[:2000]))
    for written, after in zip(tokens, [*tokens[1:], "."], strict=False):
        token = re.sub(r"['’]s$", "", written)
        opens = before in ".!?:"
        is_name = token[0].isupper() and (not opens or not after.islower() or after.endswith(("s", "ed")))
        is_person = _is_a_persons_name(token, before, after)
        if is_person:
            token = token[0].upper() + token[1:]
            written = written[0].upper() + written[1:]
            is_name = True
        if is_person or _is_telling(token, is_name and not opens, before):
            if joins and runs[-1][0] == is_name:
                runs[-1][1].append(token)
            else:
                runs.append((is_name, [token]))
            joins = token == written
        else:
            joins = False
        before = written.lower()
    phrases = (" ".join(run[-3:]) for _, run in sorted(runs, key=lambda each: not each[0]))
    return list({concept_key(each): each for each in phrases if 1 < len(each) <= _LONGEST}.values())[:MOST_PHRASES]


def _is_a_persons_name(token: str, before: str, after: str) -> bool:
    """Finds the names that capitals don't show: "my sister anna", and those that are also words, such as Will."""
    if token in _ALSO_NAMES:
        if before in ".!?:":
            return after.endswith(("s", "ed")) and after not in ("this", "his")
        return before not in _BEFORE_A_MONTH and not (before[0].isdigit() or after[0].isdigit() or before == "is")
    is_plain_word = token.endswith(("s", "ing")) or not _is_telling(token, is_name=False, before=before)
    return bool(_PEOPLE.fullmatch(before)) and token.islower() and not is_plain_word


def _is_telling(token: str, is_name: bool, before: str) -> bool:
    stems = words.content(token)
    if not stems or not token[0].isalpha() or stems <= _FILLER or re.search(r"n['’]t$", token):
        return False
    if is_name or before in _BEFORE_A_NOUN:
        return True
    return not stems <= _VERBS and not re.search(r"...(?<!e)ed$|...(?<!fami)ly$", token)
