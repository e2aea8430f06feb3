"""The `memory` tool, which remembers, searches and forgets, and starts or clears the conversation."""

import re
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.events import HistoryChanged
from agents.contracts.messages import Message
from agents.contracts.tool import FOR_GOOD, Action, Caller, Numbered, Result, Tool, needed
from agents.features.memory import entries
from agents.features.memory.briefing import dated
from agents.features.memory.entries import Database, Entry, Kind, Source, Standing
from agents.features.memory.facts import MOST_LENGTH, Learned, fact_in, journal_lines
from agents.features.memory.forgetting import Target, live
from agents.features.memory.index import Query
from agents.features.memory.kept_secrets import KeptSecrets
from agents.features.memory.memory import Memory
from agents.features.memory.voicing import as_fact, counted_memories, to_the_user
from agents.gate import masking
from agents.gate.masking import IN_THE_KEYRING
from agents.language import words
from agents.language.wording import counted, listed

EVERYTHING = "everything"
LAST_SAID = "that"
_MOST_FOUND = 8
_MOST_TOLD = 5
_MOST_LISTED = 30
_FEW_TURNS = 3
_CLOSE = 0.45
_CANT_BE_UNDONE = "This can't be undone, and the automatic backups are replaced by a new one."
_NAMES_A_SECRET = re.compile(
    r"(?i)\b(?:pass ?(?:word|phrase|code)|pin|cvv|cvc|code|phrase|key|token|secret|card|number)\b"
)


class MemoryArguments(Numbered):
    """The arguments of the `memory` tool."""

    action: Literal["remember", "search", "forget", "new_thought", "clear_conversation"]
    text: str = Field(
        default="", max_length=MOST_LENGTH, description="the fact in the user's words, or what to find"
    )


class MemoryTool(Tool[MemoryArguments]):
    """Remembers facts, searches memory, and erases what the user wants forgotten."""

    name = "memory"
    description = "Long-term memory of the user and past conversations."
    cues = r"remember|forget|recall|last (?:week|month|time)|did (?:i|we) (?:say|tell|talk|discuss)|told you"
    time_limit = 120
    arguments = MemoryArguments
    reads = ("search",)

    def __init__(self, memory: Memory, vault: KeptSecrets) -> None:
        self._vault = vault
        self._memory = memory
        self._store = memory.store

    async def plan(self, args: MemoryArguments, caller: Caller) -> Action:
        text = words.one_line(args.text)
        number = args.number(caller)
        match args.action:
            case "search":
                return Action(Tier.READ, "Search memory", partial(self._search, text, caller))
            case "remember":
                return self._plan_to_remember(as_fact(text), number, caller)
            case "forget" if text.casefold() == EVERYTHING and not number:
                reason = f"All of memory goes, with the conversations and what undo keeps. {_CANT_BE_UNDONE}"
                run = partial(self._wipe, caller.number, everything=True)
                return Action(Tier.SENSITIVE, "Forget everything", run, reason)
            case "forget":
                return await self._plan_to_forget(text, number, caller)
            case "new_thought":
                return Action(Tier.REVERSIBLE, "Start a new thought", self._new_thought)
        reason = "Every conversation and summary is deleted, and its text is erased from Activity. Facts stay."
        run = partial(self._wipe, caller.number, everything=False)
        return Action(Tier.SENSITIVE, "Clear the conversation", run, f"{reason} {_CANT_BE_UNDONE}")

    async def knows(self, args: MemoryArguments) -> bool:
        await self._memory.refresh()
        return bool(live(await self._store.run(lambda db: self._memory.forgetting.named(db, args.text))))

    async def undo(self, data: Any) -> None:
        if "start" in data:
            await self._memory.begin_thought(data["start"])
            self._memory.when_turn_ends(HistoryChanged(()))
            return

        def take_back(db: Database) -> None:
            self._memory.facts.listed(db)
            if len(new := live(entries.numbered(db, data["new"]))) < len(data["new"]):
                raise ToolError("It has been changed or forgotten since, so I left it as it is.")
            self._memory.facts.unlearn(db, data["new"], {each: Standing(was) for each, was in data["replaced"]})
            self._memory.facts.record(f"Taken back: {each.text}" for each in new)

        await self._store.run(take_back)

    def _plan_to_remember(self, text: str, replacing: int | None, caller: Caller) -> Action:
        read_back = fact_in(f"- {text} ({Source.TOLD}, 2000-01-01)")
        if not read_back or read_back[0] != text or not words.words(text):
            raise RefusedError("Give text: the fact, as one sentence.")
        requests = [messages[0] for messages in list(self._memory.history.turns().values())[-3:]]
        said = " ".join(each.text for each in requests if not each.scheduled)
        is_own = caller.own_words or words.is_grounded(text, said, 1 if caller.sources else 0.5)
        shown = masking.without(masking.secrets_in(text), text, IN_THE_KEYRING)
        if shown != text:
            run = partial(self._keep_secret, shown, text, replacing, caller.number)
        elif caller.sources and not is_own:
            run = partial(self._note_down, text, caller.sources[-1], caller.number)
        else:
            run = partial(self._remember, text, replacing, caller.number)
        action = Action(Tier.REVERSIBLE, f"Remember: {shown}", run, detail=shown, reaches=True)
        return action if is_own else replace(action, tier=Tier.SENSITIVE, reason="You didn't say this yourself.")

    async def keep_secret(self, sentence: str, turn: int) -> None:
        """Remembers a sentence with a secret that was meant for a note, a list or the like."""
        fact = masking.without(masking.secrets_in(sentence), sentence, IN_THE_KEYRING)
        await self._keep_secret(fact, sentence, None, turn)

    async def _keep_secret(self, fact: str, in_full: str, replacing: int | None, turn: int) -> Result:
        self._memory.masker.hear(in_full)
        try:
            await self._vault.keep(fact, in_full)
        except ToolError as error:
            raise ToolError(
                f"That is a secret, which I keep only in the keyring, so I haven't kept it. {error}"
            ) from None
        await self._remember(fact, replacing, turn)
        return Result("I've put that in the keyring. I'll give it only when you ask for it.", undo=FOR_GOOD)

    async def _note_down(self, text: str, source: str, turn: int) -> Result:
        """Keeps a stranger's words as a note. They never become a fact, since facts are in every prompt."""
        at = self._memory.now().isoformat(timespec="seconds")
        note = Entry(Kind.NOTE, text, at=at, source=Source.READ, turn=turn, stranger=source)
        number = await self._store.run(lambda db: entries.insert(db, note))
        return Result(
            "I've kept that as something that I read. Ask what I remember to find it.",
            undo={"new": [number], "replaced": []},
        )

    async def _remember(self, text: str, replacing: int | None, turn: int) -> Result:
        facts = self._memory.facts
        at = self._memory.now().isoformat(timespec="seconds")

        def learn(db: Database) -> Learned:
            if replacing and not entries.numbered(db, [replacing]):
                raise ToolError("That memory is gone, so I changed nothing.")
            fact = Entry(Kind.FACT, text, at=at, source=Source.TOLD, standing=Standing.LISTED, turn=turn)
            return facts.learn(db, fact, [replacing] if replacing else [])

        learned = await self._store.run(learn)
        reply = ("I'll remember" if learned.is_new else "I already know") + f" that {to_the_user(text)}."
        if learned.replaced:
            reply += f" Before, I had that {listed([to_the_user(each.text[:200]) for each in learned.replaced])}."
        try:
            await self._store.run(lambda _: facts.record(journal_lines(learned)))
        except ToolError as error:
            reply += f" The journal wasn't written: {error}"
        undo = {
            "new": [learned.fact.id] if learned.is_new else [],
            "replaced": [[e.id, e.standing] for e in learned.replaced],
        }
        return Result(reply, undo=undo if any(undo.values()) else None)

    async def _search(self, text: str, caller: Caller) -> Result:
        await self._memory.refresh()
        if not words.keywords(text):
            newest = "kind IN ('fact', 'note') AND standing != 'superseded' ORDER BY id DESC LIMIT ?"
            found = await self._store.run(lambda db: entries.select(db, newest, (_MOST_FOUND,)))
        else:
            await self._memory.search.embed_newest()
            query = Query(text, _MOST_FOUND, only_relevant=caller.own_words, with_superseded=not caller.own_words)
            found = [hit.entry for hit in await self._memory.search.find(query)]
            if caller.own_words:
                named = await self._store.run(lambda db: self._memory.forgetting.named(db, text))
                found = list(dict.fromkeys([*live(named), *found]))
        if not found:
            about = f" about {to_the_user(text)}" if text else ""
            return Result(f"I don't remember anything{about}.")
        if caller.own_words:
            told = ([each for each in found if each.kind in (Kind.FACT, Kind.NOTE)] or found[:2])[:_MOST_TOLD]
            await self._memory.used(told)
            source = next((each.stranger for each in told if not each.trusted_text), "")
            return Result(
                " ".join([_aloud(await self._revealed(each, text), text) for each in told]), source=source
            )
        await self._memory.used(found[:3])
        lines = "\n".join(dated(each, words.excerpt(each.text, text, 400)) for each in found)
        lines = masking.without(masking.secrets_in(lines), lines)
        if IN_THE_KEYRING in lines:
            lines += (
                "\nOnly the user can get what is in the keyring, by asking for it as in “What is my wifi password?”"
            )
        source = next((each.stranger for each in found if each.stranger), "")
        return Result(f"The closest memories, which may not answer it:\n{lines}", source=source)

    async def _revealed(self, entry: Entry, asked: str) -> Entry:
        """Puts the secret from the keyring back into `entry`, if the user asked for just that secret.

        The request must name a kind of secret, and have no word that the fact lacks.
        """
        wanted = words.content(asked)
        if (
            IN_THE_KEYRING not in entry.text
            or not wanted <= words.content(entry.text)
            or not _NAMES_A_SECRET.search(asked)
        ):
            return entry
        in_full = await self._vault.in_full(entry.text)
        self._memory.masker.hear(in_full)
        return replace(entry, text=in_full)

    async def _plan_to_forget(self, text: str, number: int | None, caller: Caller) -> Action:
        forgetting = self._memory.forgetting
        turn = caller.number

        def find(db: Database) -> Target:
            if number:
                return forgetting.target(db, "", entries.numbered(db, [number]), turn)
            if text.casefold() == LAST_SAID:
                return forgetting.last_said(db, turn)
            needed(words.keywords(text) or None, "Say what to forget, in a few words.")
            return forgetting.target(db, text, forgetting.named(db, text), turn)

        target = await self._store.run(find)
        reason = _CANT_BE_UNDONE
        guess = None if target.memories or number else await self._closest(text)
        if guess:
            target = await self._store.run(lambda db: forgetting.target(db, text, [guess], turn))
            reason = f"No memory has those words, and this one is the closest. {reason}"
        if target.is_empty:
            raise ToolError("I don't remember anything like that.")
        shown = [f"• {each.text[:200]}" for each in target.memories] + [
            f"• You said: {each}" for each in target.sayings
        ]
        more = [f"… and {len(shown) - _MOST_LISTED} more"] if shown[_MOST_LISTED:] else []
        detail = "\n".join([*shown[:_MOST_LISTED], *more] or target.lines[:_MOST_LISTED])
        # Only the galaxy gives a number, and it has shown that memory and asked already.
        tier = Tier.REVERSIBLE if number and target.turn_count <= _FEW_TURNS else Tier.SENSITIVE
        return Action(tier, f"Forget {_extent(target)}", partial(self._forget, target, turn), reason, detail)

    async def _closest(self, text: str) -> Entry | None:
        await self._memory.search.embed_newest()
        hits = await self._memory.search.find(Query(text, _MOST_FOUND)) if words.keywords(text) else []
        close = (hit.entry for hit in hits if hit.closeness >= _CLOSE)
        return next((each for each in close if each.kind in (Kind.FACT, Kind.NOTE)), None)

    async def _forget(self, target: Target, turn: int) -> Result:
        def erase(db: Database) -> None:
            self._memory.erase_when_ended(db, turn)
            self._memory.forgetting.erase(db, target)

        await self._vault.drop([each.text for each in target.memories])
        self._memory.when_turn_ends(HistoryChanged(()))
        await self._store.run(erase)
        reply = f"Forgotten. I erased {_extent(target)}."
        tombstone = (Message("user", "Forget that.", by_reflex=True), Message("assistant", reply))
        self._memory.when_turn_ends(HistoryChanged(tombstone))
        return Result(reply, undo=FOR_GOOD)

    async def _wipe(self, turn: int, *, everything: bool) -> Result:
        def erase(db: Database) -> None:
            self._memory.erase_when_ended(db, turn)
            forgetting = self._memory.forgetting
            if everything:
                forgetting.erase_everything(db)
            else:
                forgetting.clear_conversation(db)

        if everything:
            await self._vault.drop([each.text for each in await self._store.run(self._memory.facts.current)])
        self._memory.when_turn_ends(HistoryChanged(None))
        await self._store.run(erase)
        reply = "I've forgotten everything." if everything else "The conversation is deleted."
        self._memory.when_turn_ends(HistoryChanged(None, reply))
        return Result(reply, undo=FOR_GOOD, account=reply, last=True)

    async def _new_thought(self) -> Result:
        self._memory.when_turn_ends(HistoryChanged(None))
        reply = "Okay, a new thought."
        return Result(reply, undo={"start": self._memory.history.start}, account=reply, last=True)


def _extent(target: Target) -> str:
    parts = []
    if target.memories:
        parts.append(counted_memories(len(target.memories)))
    if target.turn_count:
        parts.append(f"{counted(target.turn_count, 'turn')} of conversation")
    return listed(parts or [counted(len(target.lines), "line")])


def _aloud(entry: Entry, query: str) -> str:
    if entry.kind is Kind.FACT:
        told = to_the_user(entry.text[:300])
        return f"{told[:1].upper()}{told[1:]}."
    text = words.excerpt(entry.sides[0] if entry.kind is Kind.TURN else entry.text, query, 300)
    return f"On {entry.day}, {'you said' if entry.kind is Kind.TURN else 'I noted'}: “{text}”"
