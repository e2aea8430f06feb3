import asyncio
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Tier
from agents.contracts.events import Route
from agents.contracts.match import without_lookups
from agents.language.translation import speaking, translated
from app.bench import languages
from app.channels.voice.approval_words import Said, words_for
from app.languages import FOLDER, windows_translation, with_reflexes
from tests.support import catalogs

DIALOGUES = dict(re.findall(r"== (\w+)\n([^=]*)", Path(__file__).with_name("languages.txt").read_text("utf-8")))
FOR_THE_MODEL = {
    "de": """Wie stelle ich einen Wecker? | Ist der Wecker aus? | Stell keinen Wecker für morgen | Mir ist kalt
        | Erinnere mich, wie das ging | Erinnere mich nicht an den Termin | Erinnere mich morgen an den Tisch für 4
        | Erinnere mich an Milch, wenn ich im Laden bin | Stell einen Wecker um 6 und um 7 | Was ist ein Timer?
        | Stell einen Timer für 5 Minuten und kauf Milch | Wie heiß ist es im Ofen? | Erinnere Tom an das Treffen
        | Setz das Lied auf meine Playlist | Lösche den Termin morgen | Weck Anna um 7 | Wie ist das Wetter in""",
    "fr": """Comment régler une alarme ? | Ne mets pas de réveil demain | Rappelle Marie demain à 8 heures
        | Je n'ai pas le temps | J'ai chaud | Quelle est la température du four ? | Mets la table""",
    "es": """¿Cómo pongo una alarma? | No pongas la alarma mañana | Tengo una cita mañana | Compra leche
        | Avísame si llueve mañana | ¿Qué es un temporizador? | ¿Cuánto tiempo se cuece un huevo?""",
    "it": "Non mettere la sveglia domani | Ricordami come si fa | Ho freddo | Ti ricordi di me? | Fai la spesa",
    "nl": "Hoe zet ik een wekker? | Doe dat weer | Het is weer maandag | Herinner je je mij? | Ben je wakker?",
}
SUGGESTED = (
    "what time is it?",
    "Set a timer for 5 minutes",
    "What’s the weather tomorrow?",
    "Add milk to my shopping list",
    "What’s on my calendar tomorrow?",
)
VOLUME_AND_PLAYER = {
    "de": "Mach bitte etwas lauter | Lautstärke auf dreißig Prozent | Nächstes Lied | Spiel Radio Eins",
    "fr": "Monte le son | Mets le volume à 30 % | Chanson suivante | Mets la radio Nova",
    "es": "Sube el volumen | Pon el volumen al treinta por ciento | Siguiente canción | Pon Radio Tres",
    "it": "Alza il volume | Volume al 30% | Prossima canzone | Metti Radio Due",
    "nl": "Zet het geluid harder | Volume dertig procent | Volgend nummer | Speel Radio Twee",
}


def each_of(row):
    return [each.strip() for each in row.split("|")]


@pytest.mark.parametrize("language", with_reflexes())
async def test_a_days_requests_are_answered_in_the_language_without_a_model(language, outside, user):
    await user.configure("voice.language", language)
    for line in DIALOGUES[language].strip().splitlines():
        request, reply = line.split(" → ")
        answer = await user.ask(request)
        assert (answer.route, answer.reply[: len(reply)]) == (Route.REFLEX, reply), request
    seat = user.core.seat
    assert [each for each in each_of(FOR_THE_MODEL[language]) if without_lookups(seat.understand(each))] == []
    with speaking(windows_translation(language)):
        assert [each for each in map(translated, SUGGESTED) if not without_lookups(seat.understand(each))] == []
    calls = [seat.understand(each).args for each in each_of(VOLUME_AND_PLAYER[language])]
    assert [(each["action"], each.get("percent"), each.get("kind")) for each in calls] == [
        ("up", None, None), ("set", 30, None), ("next", None, None), ("play", None, "radio"),
    ]  # fmt: skip


async def test_what_rings_is_announced_and_stopped_in_the_language(user, clock):
    await user.configure("voice.language", "de")
    await user.ask("Stell einen Timer für 2 Minuten")
    await user.ask("Erinnere mich in einer Minute an den Tee")
    clock.advance(121)
    for deadlines, text in (
        (user.timers, "Dein Timer für 2 Minuten ist"),
        (user.core.services.entries, "Erinnerung:"),
    ):
        rung = asyncio.Queue()
        watching = asyncio.create_task(deadlines.watch(rung.put_nowait))
        assert (await rung.get()).text.startswith(text)
        watching.cancel()
    reflexes = user.core.seat.reflexes
    assert reflexes.is_stop("Hör bitte auf!")
    assert (reflexes.is_stop("Wecker aus", ringing=True), reflexes.is_stop("Wecker aus")) == (True, False)


async def test_only_a_tool_that_is_translated_answers_in_the_language(user):
    await user.configure("voice.language", "de")
    assert (await user.directly("timer", action="start", seconds=60)).result == "Timer auf eine Minute gestellt."
    created = await user.directly("calendar", action="create", title="Zahnarzt", at="tomorrow 3 pm")
    assert "at 3:00 PM tomorrow" in created.result
    assert await user.reply("Was steht morgen an?") == "Du hast morgen einen Termin: Zahnarzt um 15:00 Uhr."
    await user.configure("voice.language", "pl")
    assert user.core.seat.understand("Wie spät ist es?") is None
    assert (await user.directly("clock", action="time")).result == "It's 9:30 AM."


@pytest.mark.parametrize(
    ("language", "summary", "told", "others"),
    [
        ("de", "Send this email to Sam", "Ja, senden.", "Ja, bitte. | Nein, nicht senden. | Senden | Ja, löschen"),
        ("fr", "Run a command", "Oui, exécuter.", "Oui | Non merci | Exécute | Oui, exécute le plan"),
        ("es", "Forget everything", "Sí, olvidar.", "Sí, claro | No | Olvídalo | Sí, enviar"),
        ("it", "Open lease.sh", "Sì, apri.", "Sì | No, grazie | Apri | Sì, apri la porta"),
        ("nl", "Send this email to Sam", "Ja, versturen.", "Ja graag | Nee | Stuur | Ja, verwijderen"),
    ],
)
def test_a_spoken_approval_needs_a_yes_and_the_action(language, summary, told, others):
    words = words_for(Question(Tier.SENSITIVE, summary, "", ""), language)
    assert f"{words.approval}.".casefold() == told.casefold()
    assert [words.read(each) for each in (told, *each_of(others))] == [
        Said.THE_ACTION, Said.A_BARE_YES, Said.NO, Said.SOMETHING_ELSE, Said.SOMETHING_ELSE,
    ]  # fmt: skip
    assert words_for(Question(Tier.SENSITIVE, "Let the browser use nas", "", ""), language) is None


@pytest.mark.parametrize("language", with_reflexes())
async def test_an_overheard_deletion_can_be_approved_aloud(language, user):
    await user.directly("timer", action="start", seconds=60)
    await user.configure("voice.language", language)
    user.decision = Decision.ONCE
    request = {"de": "Lösche den Timer", "fr": "Annule le minuteur", "es": "Borra el temporizador"}.get(language)
    request = request or {"it": "Cancella il timer", "nl": "Verwijder de timer"}[language]
    await user.core.seat.submit(request, user.channel, overheard=True).answer()
    words = words_for(user.questions[0], language)
    assert words.read(words.approval) is Said.THE_ACTION


@pytest.mark.parametrize(("folder", "sentences"), [(FOLDER, catalogs.spoken), (FOLDER / "windows", catalogs.shown)])
def test_each_catalog_has_just_the_sentences_of_the_code(folder, sentences):
    wanted = set(sentences())
    for language in with_reflexes():
        with (folder / f"{language}.po").open("rb") as file:
            messages = [each for each in read_po(file) if each.id]
        assert {each.id[0] if each.pluralizable else each.id for each in messages} == wanted
        for each in messages:
            assert all(each.string) if each.pluralizable else each.string
            assert {*re.findall(r"{\w+}", str(each.string))} <= {*re.findall(r"{\w+}", str(each.id))}


async def test_xsid_meets_its_targets(shared, user):
    for file in sorted((shared / "intents_xsid").glob("*.conll")):
        found = list(languages.routed(file, user.core.seat.reflexes))[1::2]
        right = [tool == languages.TOOLS[intent] for intent, tool in found if intent in languages.TOOLS]
        assert sum(right) >= 0.75 * len(right)
        assert not any(tool for intent, tool in found if intent in languages.NOT_FOR_A_REFLEX)
