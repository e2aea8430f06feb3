"""Takes a turn through the guided way: one part of the request at a time, one choice at a time."""

import itertools
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agents.contracts.calls import Call, Effect, Outcome, Receipt
from agents.contracts.errors import ContextFullError, ModelError
from agents.contracts.messages import Message, Model
from agents.language import parts, words
from agents.language.parts import Part
from agents.language.wording import date_text, time_text
from agents.seat.acting import Acting
from agents.seat.guards import accounts, figures, support
from agents.seat.guards.draft import Draft
from agents.seat.guided import filling, offer
from agents.seat.guided.forms import Catalogue, Form
from agents.seat.guided.intent import Intent
from agents.seat.guided.planner import CONVERSATION, Planner, Step, Work
from agents.seat.guided.prompt import compact, rendered
from agents.seat.guided.reader import GARBLED, Reader
from agents.seat.guided.weighing import POINTS_BACK
from agents.seat.turn import Turn

MOST_CALLS = 8
"""The most calls that are made for one part of a request."""
_LONGEST_ANSWER = 10
"""In words. A longer request isn't taken as the answer to a question of Warden's."""
_LONGEST_QUOTED = 200
_TIMELY = re.compile(r"(?i)\b(?:today|tomorrow|yesterday|now|yet|still|ago|old|week|year|month)\b")
_UNSURE = "Warden isn’t sure that this is what you meant."
_CANNOT = "I can't do that."
_NO_NEED = "I haven't changed anything."


@dataclass(frozen=True)
class Asking:
    """The model, and the loop's functions, that the guide needs for one turn."""

    model: Model
    prompt: Callable[[float], Awaitable[Sequence[Message]]]
    """Returns the conversation so far, fitted into the given share of the context."""
    draft: Callable[[bool], Draft]
    """Makes a draft, which reads a reply through the guards. It is given whether to hold the words back."""
    heard: Callable[[str], Awaitable[None]]
    """Gets all that the model wrote."""
    coach: Callable[[], str] | None = None


class Guide:
    """Offers a small model its choices step by step, makes the calls, and tells the user what came of them."""

    def __init__(self, planner: Planner, acting: Acting) -> None:
        self._planner = planner
        self._acting = acting

    async def converse(self, turn: Turn, asking: Asking, foreign: Intent | None) -> None:
        """`foreign` is what the model made of a request in a language that code can't read."""
        if turn.receipts:  # The turn goes on from a job's report or an approved call, and that result says it all.
            self._acting.tell(turn, accounts.plain_account(turn.receipts[-1]))
            return
        conversation = await asking.prompt(1.0)
        open_ended = bool(asking.coach or (turn.errand and turn.errand.is_silent))
        request, before = _request(conversation)
        earlier = [each.receipt for each in before if each.receipt]
        pieces = [Part(request)] if foreign or open_ended else parts.parts_of(request)
        drawn_on = [each for each in earlier if each.effect is Effect.READS] if POINTS_BACK.search(request) else []
        for piece, following in itertools.zip_longest(pieces, pieces[1:]):
            work = Work(request, piece, (*drawn_on, *turn.receipts))
            if earlier:
                work.last_tool, work.last_words = _subject(earlier[-1], self._planner.router.catalogue)
            work.suggested = _current(conversation).tools
            work.open_ended = open_ended
            if foreign:
                work = replace(work, foreign=True, area=foreign.area or CONVERSATION, acts=foreign.acts)
            if piece.if_found is not None and not self._condition_holds(turn, work):
                return
            # What is read only to be used by the next part needn't be told.
            shown = parts.wants_words(piece.text) or parts.opening(piece.text) in ("show", "list", "give")
            quiet = following is not None and (piece.checks or not shown)
            if not await self._do_part(turn, work, asking, quiet=quiet):
                if following and not turn.reply.rstrip().endswith("?"):
                    self._acting.tell(turn, "I left the rest undone.")
                return

    def _condition_holds(self, turn: Turn, work: Work) -> bool:
        """Whether to do a part that depends on a condition.

        Where a search has said whether there is such a thing, code decides. Otherwise the model may decline.
        """
        looked = turn.receipts[-1]
        work.may_decline = looked.found is None
        work.earlier = ()
        if looked.found in (None, work.part.if_found):
            return True
        self._acting.tell(turn, f"{accounts.plain_account(looked)} {_NO_NEED}")
        return False

    async def _do_part(self, turn: Turn, work: Work, asking: Asking, *, quiet: bool) -> bool:
        """Works through one part of the request. Returns whether it was done, so that the next part can follow."""
        while True:
            if asking.coach and (word := asking.coach()):
                self._acting.remark(turn, "", word)
            if len(work.receipts) >= MOST_CALLS and not asking.coach:
                work.exhausted = True
            step = await self._planner.step(work)
            if step.question:
                self._acting.tell(turn, step.question)
                return False
            reply, draft = await self._choose(turn, work, step, asking)
            chosen = reply.get(offer.DO)
            if (
                chosen == offer.OTHER
                and offer.OTHER in step.offer.ways_out
                and reply.get("area") in step.offer.areas
            ):
                work.area = str(reply["area"])
            elif chosen == offer.CANNOT and work.area and not (work.acts or work.is_loose):
                work.area = ""
                work.came_back = True
            elif (option := step.offer.option(chosen)) is None:
                return await self._end(turn, work, reply, draft, asking)
            else:
                turn.doubt = _UNSURE if self._planner.is_a_guess(work, step, option.form) else ""
                receipts = await self._call(turn, work, filling.calls_of(option, reply, step.scene), reply)
                done = self._outcome(turn, work, option.form, receipts, quiet=quiet) if receipts else None
                if done is not None:
                    return done

    async def _call(self, turn: Turn, work: Work, calls: tuple[Call, ...], reply: dict[str, Any]) -> list[Receipt]:
        if any(accounts.is_circling(call, work.receipts, strictly=True) for call in calls):
            work.exhausted = True
            return []
        receipts = await self._acting.call(turn, Message("assistant", "", calls=calls, chosen=compact(reply)))
        work.receipts += receipts
        work.area = work.area if work.foreign else ""
        return receipts

    def _outcome(self, turn: Turn, work: Work, form: Form, receipts: list[Receipt], *, quiet: bool) -> bool | None:
        """Whether the part was done. None if it goes on, because the model has yet to act or to answer."""
        last = receipts[-1]
        worked = all(each.outcome is Outcome.OK for each in receipts)
        if work.open_ended and not last.last:
            return None
        printed = accounts.has_output(last)
        if last.last or last.effect is Effect.CHANGES or not (worked or printed):
            self._acting.tell(turn, " ".join(accounts.one_of_several(each, turn.receipts) for each in receipts))
            return worked and not last.last
        if printed or not (form.reads or form.follows or last.acted):  # As when a command turns out only to look.
            work.acts = False
        if work.acts or printed:
            return None
        if quiet and form.reads:
            return True
        if form.tells or (last.account and not parts.wants_words(work.part.text)):
            self._acting.tell(turn, last.account or last.result)
            return True
        return None

    async def _end(self, turn: Turn, work: Work, reply: dict[str, Any], draft: Draft, asking: Asking) -> bool:
        tell = self._acting.tell
        way = reply.get(offer.DO)
        if way == offer.NOTHING and turn.receipts:
            told = turn.receipts[-1].account or words.excerpt(
                turn.receipts[-1].result, work.part.text, _LONGEST_QUOTED
            )
            tell(turn, f"{told} {_NO_NEED}")
        elif way == offer.CANNOT:
            turn.bluffed = True
            tell(turn, accounts.NOT_DONE if work.receipts else _CANNOT)
        elif offer.ASK in reply:
            tell(turn, accounts.question_in(str(reply[offer.ASK])) or accounts.NOT_DONE)
        elif offer.SAY not in reply or draft.garbled or not (draft.raw.strip() or work.receipts):
            raise ModelError(GARBLED)
        else:
            return await self._answer(turn, work, draft, asking)
        return False

    async def _answer(self, turn: Turn, work: Work, draft: Draft, asking: Asking) -> bool:
        tell = self._acting.tell
        if not draft.held:
            if draft.text.strip():
                self._acting.said(turn, draft.text)
        else:
            changes = accounts.changes(work.receipts)
            tell(turn, changes)
            if undone := accounts.left_undone(work.receipts):
                tell(turn, accounts.one_of_several(undone, turn.receipts))
            known = " ".join([self._moment(), *(each.content for each in await asking.prompt(1.0))])
            if work.acts and not work.has_acted and not work.open_ended:
                tell(turn, accounts.NOT_DONE)  # Only a server that ignores the schema lets words through here.
            elif not changes or parts.wants_words(work.part.text):
                self._tell_what_is_borne_out(turn, work, draft.text, known)
        if draft.false_claim or draft.promised:
            turn.bluffed = True
            tell(turn, accounts.instead_of_a_claim(turn.text, turn.receipts, turn.read))
        if draft.cut_short:
            tell(turn, accounts.CUT_SHORT)
        return not (turn.bluffed or work.part.checks)

    def _tell_what_is_borne_out(self, turn: Turn, work: Work, answer: str, known: str) -> None:
        """Says the sentences of `answer` that the results support. If there are none, it quotes a result instead.

        `known` is all that the model has read.
        """
        results = [each.result for each in (*work.earlier, *work.receipts)]
        kept = answer
        if results and not work.foreign and not any(each.acted and work.open_ended for each in work.receipts):
            kept = support.borne_out(answer, f"{work.request} {self._moment()}", results)
        if (
            work.receipts
            and answer.strip()
            and (not kept or (figures.are_made_up(kept, known) and not work.open_ended))
        ):
            asked = words.content(work.part.text)
            closest = max(reversed(results), key=lambda each: len(words.content(each) & asked))
            found = words.excerpt(closest, work.part.text, _LONGEST_QUOTED)
            self._acting.tell(turn, f"I'm not sure. This is what I found: “{found}”")
        else:
            self._acting.tell(turn, figures.without_guessed_currency(kept, known), by_code=False)

    async def _choose(self, turn: Turn, work: Work, step: Step, asking: Asking) -> tuple[dict[str, Any], Draft]:
        if not step.offer.options and list(step.offer.ways_out) == [offer.CANNOT]:
            return {offer.DO: offer.CANNOT}, asking.draft(True)
        closing = step.offer.text
        if work.foreign or (
            offer.SAY in step.offer.ways_out and (not work.receipts or _TIMELY.search(work.request))
        ):
            closing = f"Now: {self._moment()}\n{closing}"
        # After a result, a small model has half forgotten what it was asked.
        if work.part.text != work.request or work.receipts:
            closing = f"Request: {work.part.text.strip()[:300]}\n{closing}"
        if work.foreign and step.offer.options:
            closing = f"Give days and times in English.\n{closing}"
        schema = step.offer.schema(self._planner.specs)
        # The estimate of a prompt's size can be too low; the server then says so, before any output.
        for share in (1.0, 0.5, 0.25):
            try:
                prompt = rendered(await asking.prompt(share), closing)
                draft = asking.draft(bool(work.receipts or work.acts))
                # An event's title may be a stranger's, and it is in the prompt once it is offered.
                turn.background = [
                    *turn.background,
                    *(each.source for each in step.scene.found if each.source and each.label in closing),
                ]
                return await self._read_reply(turn, asking, prompt, schema, draft), draft
            except ContextFullError:
                continue
        raise ContextFullError

    async def _read_reply(
        self, turn: Turn, asking: Asking, prompt: Sequence[Message], schema: dict[str, Any], draft: Draft
    ) -> dict[str, Any]:
        reader = Reader()
        try:
            async with aclosing(asking.model.choose(prompt, schema)) as stream:
                async for piece in stream:
                    draft.add(reader.feed(piece) if isinstance(piece, str) else piece)
                    if draft.garbled or reader.is_stuck:
                        break
        except BaseException:
            if draft.text.strip() and not draft.held:
                self._acting.said(turn, draft.text)
            raise
        finally:
            await asking.heard(reader.raw)
        draft.finish()
        return reader.reply()

    def _moment(self) -> str:
        now = self._planner.now()
        return f"{date_text(now.date())}, {now.year}, {time_text(now)}"


def _subject(receipt: Receipt, catalogue: Catalogue) -> tuple[str, str]:
    """The tool that a follow-up to an earlier call most likely wants, and the words for what the call was about."""
    form = catalogue.any_form_of(receipt.call.tool)
    tool = form.goes_on_with if form and form.goes_on_with else receipt.call.tool
    if form and form.subject == "file":
        return tool, f"it {Path(str(receipt.call.args.get('path', ''))).name}"
    return tool, (receipt.account or receipt.result)[:_LONGEST_QUOTED]


def _current(conversation: Sequence[Message]) -> Message:
    return next(each for each in reversed(conversation) if each.role == "user" and each.text)


def _request(conversation: Sequence[Message]) -> tuple[str, Sequence[Message]]:
    """The request, and the messages of the turn before it. An answer to Warden's question joins its request."""
    starts = [at for at, each in enumerate(conversation) if each.role == "user" and each.text]
    text = conversation[starts[-1]].text
    before = conversation[starts[-2] : starts[-1]] if len(starts) > 1 else []
    asked = before and before[-1].by_code and before[-1].text.endswith("?")
    short = (
        len(text.split()) <= _LONGEST_ANSWER
        and parts.opening(text) not in parts.VERBS
        and not parts.is_question(text)
    )
    if asked and short and not any(each.receipt and each.receipt.acted for each in before) and not _declines(text):
        return f"{_request(conversation[: starts[-1]])[0].rstrip('.!? ')}, {text}", before
    return text, before


def _declines(text: str) -> bool:
    return (
        re.match(r"(?i)\W*(?:no\b|never ?mind|forget|neither|none|nothing|don't|leave|thanks?)", text) is not None
    )
