from app.settings_file import SettingsFile
from voice.vocabulary import Vocabulary


async def test_a_spelling_is_taught_kept_in_the_settings_and_undone(user, home):
    def kept():
        return SettingsFile(home).load().settings.get("dictation.vocabulary")

    await user.ask("Add call Shivon to my to-do list")
    assert "Siobhan" in await user.reply("No, it's spelt S-I-O-B-H-A-N.")
    await user.ask("Add Kubernetes to your vocabulary")
    assert kept() == "Siobhan (Shivon), Kubernetes"
    await user.directly("contact", action="create", name="Kathryn Okonkwo")
    vocabulary = Vocabulary(await user.core.features.names())
    assert vocabulary.hints_for("Email Shivon and Katherine.") == ["Siobhan", "Kathryn"]
    assert vocabulary.hints_for("Set a timer for Kathryn.") == []
    assert vocabulary.respelled("Shivon's cat") == "Siobhan's cat"
    assert user.core.seat.understand("It's spelt wrong") is None


async def test_undo_takes_a_word_out_again(user, home):
    await user.ask("Anna is spelled A, double N, A")
    await user.ask("Undo that")
    assert SettingsFile(home).load().settings.get("dictation.vocabulary") == ""


def test_neither_the_wake_word_nor_everyday_words_bring_a_hint():
    vocabulary = Vocabulary(["Warden", "Gordon", "Tamar"], lambda word: word in ("set", "a", "timer"), "hey warden")
    assert vocabulary.hints_for("Hey Warden, set a timer") == vocabulary.hints_for("Hey Warren") == []
