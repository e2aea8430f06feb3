import threading
import time

from tests.support.scripted import call


def test_a_job_shows_on_its_page_asks_in_a_dialog_and_is_told_aloud(screen, app, model, person, tmp_path):
    go = threading.Event()
    write = call("file", action="write", path=str(tmp_path / "plan.txt"), content="x")
    model.will_as("You are Atlas", [go, write], "I've saved the file.")
    model.will("The garden plan is ready.")
    app.start()
    screen.type_request("Ask Atlas to save a garden plan")
    assert screen.find("Atlas has it")
    screen.open("Settings", "Specialists")
    assert screen.find("Atlas, job 1 · Thinking")
    assert app.status()["state"] == "idle"
    go.set()
    assert screen.find("Atlas asks this for a job")
    screen.find("Allow once")
    since = time.monotonic()
    screen.click("Allow once")
    assert "plan is ready" in person.hears(since)
    assert screen.find("Atlas, job 1 · Done")
