import json

from app.bench.room import wait_for
from app.paths import Home
from tests.support.scripted import call


def step(action, control, **more):
    arguments = {"action": action, "window": "Book a table", "control": control, **more}
    return {"tool": "desktop", "args": arguments, "check": "succeeds"}


def test_a_form_is_filled_in_by_control_names_and_activity_shows_undoes_and_revokes(screen, room, app, model):
    home, submitted = Home.from_environment(room.env), room.folder / "submitted"
    screen.start_form(submitted)
    app.start()
    model.will(call("file", action="write", path="../list.txt", content="x"), "Saved.")
    screen.type_request("Keep my list")
    screen.click("Allow for this session")
    screen.click("Undo: Create", "button")
    wait_for(lambda: not (home.workspace.parent / "list.txt").exists(), "the undo")
    assert "list.txt" in json.loads(app.command("grants", "--json").stdout)["scope"]
    screen.open("Settings", "Activity")
    assert screen.find("Keep my list")
    screen.click("Revoke writing")
    wait_for(lambda: not screen.shows("Allowed for this session"), "the grant to go")
    screen.click("Chat")

    steps = [step("fill", "Name", text="Zoë"), step("fill", "password", text="hunter2")]
    model.will(
        call("desktop", action="press", window="Warden", control="Settings"),
        call("desktop", action="controls", window="booking"),
        call("plan", goal="book a table", steps=[*steps, step("press", "Sit outside"), step("press", "Submit")]),
        "I submitted the form.",
    )
    screen.type_request("Book us a table")
    assert screen.find("text from the screen")
    screen.click("Allow once")
    assert screen.find("I did all of it")
    assert json.loads(wait_for(lambda: submitted.exists() and submitted.read_text(), "the form")) == [
        "Zoë",
        "hunter2",
        True,
    ]
    own, controls = (request["messages"][-1]["content"] for request in model.requests[-3:-1])
    assert "its own windows" in own
    assert "check box: Sit outside" in controls
    assert "hunter2" not in app.command("audit", "--json").stdout
    assert "can't undo" in app.command("undo").stderr
