from types import SimpleNamespace

import pytest

from app.channels.voice.reply import SpokenReply
from voice.mouth import Line
from voice.spoken import spoken


@pytest.mark.parametrize(
    ("text", "error", "heard"),
    [
        ("```sh\nls -l\n```", "", "The answer is in the chat window."),
        ('{"colour": "blue"}', "", "The answer is in the chat window."),
        ("Run this:\n```sh\nls -l\n```", "", "Run this:"),
        ("```sh\nls", "Ollama stopped.", "Ollama stopped."),
        ("", "", ""),
    ],
)
async def test_an_answer_with_nothing_for_the_ear_is_not_met_with_silence(text, error, heard):
    said = []
    mouth = SimpleNamespace(say=lambda words: said.append(spoken(words)) or Line(words))
    reply = SpokenReply(1, mouth, "en")
    reply.add(text)
    reply.finish(error)
    assert "".join(said) == heard
