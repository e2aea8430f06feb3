"""The terminal, for a command that runs a seat of its own because the app isn't running."""

import asyncio
from pathlib import Path

from agents.contracts.approval import Decision, Question
from agents.contracts.channel import Channel
from agents.contracts.events import Event, NeedsAClick, Origin
from app.terminal import is_interactive, tell


class TerminalChannel(Channel):
    """Asks the person at the terminal. Where there is none, every question is denied."""

    origin = Origin.COMMAND

    def deliver(self, event: Event) -> None:
        if isinstance(event, NeedsAClick):
            tell(f"warden: Denied, because approval needs a click in the app: {event.question.summary}")

    async def ask(self, question: Question) -> Decision:
        if not is_interactive():
            tell(f"warden: Denied, because approval needs a terminal or the app: {question.summary}")
            return Decision.NO
        session = f", s for {question.scope} until this ends" if question.scope else ""
        why = f"{question.reason} {question.caution}".strip()
        tell(f"\n{question.summary}\n{why}\n\n{question.detail}\n\nAllow it? y for once{session}, N for no:")
        answer = (await _fresh_line()).strip().lower()
        if answer in ("y", "yes"):
            return Decision.ONCE
        return Decision.SESSION if answer == "s" and question.scope else Decision.NO


async def _fresh_line() -> str:
    """Reads the next line that is typed. Keys pressed before the question was shown are no answer to it."""
    import termios

    loop = asyncio.get_running_loop()
    typed = asyncio.Event()
    with Path("/dev/stdin").open("rb", buffering=0) as terminal:  # noqa: ASYNC230
        termios.tcflush(terminal, termios.TCIFLUSH)
        loop.add_reader(terminal, typed.set)
        try:
            await typed.wait()
        finally:
            loop.remove_reader(terminal)
        return terminal.read(200).decode(errors="replace")
