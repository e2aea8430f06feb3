from agents.features.apps import applications
from agents.features.apps.applications import Applications
from app.bench.room import wait_for


def test_a_known_application_is_found_while_the_list_is_read_again_and_a_new_one_at_once(tmp_path, monkeypatch):
    def install(name):
        (folder / f"{name}.desktop").write_text(f"[Desktop Entry]\nType=Application\nName={name}\nExec=true\n")

    (folder := tmp_path / "applications").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(applications, "_FRESH_FOR", -1)
    known = Applications()
    for name in ("Abacus", "Zither"):
        install(name)
        assert [each.name for each in known.called(name)] == [name]
    (folder / "Abacus.desktop").unlink()
    assert known.called("abacus")
    wait_for(lambda: not known.called("abacus"), "the new list")


def test_a_programs_name_opens_the_program_and_not_its_preferences(tmp_path, monkeypatch):
    (folder := tmp_path / "applications").mkdir()
    for file, name, command in (
        ("a-settings", "Text Editor Settings", "true --preferences"),
        ("b", "Pad", "true %U"),
    ):
        (folder / f"{file}.desktop").write_text(f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert [each.name for each in Applications().called("true")] == ["Pad"]
