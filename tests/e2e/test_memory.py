import json
import subprocess

import numpy as np

from app.bench.room import wait_for
from app.paths import Home


def test_a_spoken_fact_becomes_a_star_that_can_be_corrected_and_forgotten(screen, room, app, person):
    facts = Home.from_environment(room.env).workspace / "MEMORY.md"
    app.start()
    screen.click("Chat")
    screen.xdo("key", "ctrl+g")
    assert screen.find("Demo")
    assert "remember" in person.asks("remember that the spare key is in the garden.")
    assert screen.find("2 stars from 1 memory")
    subprocess.run([*app.program, "memory", "add"], input=b"The garden has a pond", env=room.env, check=True)
    assert (
        "pond"
        in json.loads(app.command("memory", "search", "--json", "--limit=1", "water").stdout)["hits"][0]["text"]
    )
    assert screen.find("3 stars from 2 memories")

    screen.click("Search your memory")
    screen.xdo("type", "spare")
    screen.xdo("key", "Return")
    assert screen.find("You told me")
    x, y, width, height = screen.find("Galaxy").box
    middle = (x + width // 2 - 2, y + height // 2 - 2, x + width // 2 + 2, y + height // 2 + 2)
    wait_for(lambda: np.asarray(screen.grab().crop(middle)).mean() > 180, "the star to shine in the middle")
    assert screen.shows("Drag to orbit")

    screen.click("Correct")
    screen.xdo("type", "The spare key is in the shed")
    screen.click("Save")
    assert screen.find("The spare key is in the shed.")
    assert "garden" not in facts.read_text()
    screen.click("Forget")
    screen.click("Forget for good")
    assert screen.find("2 stars from 1 memory")
    wait_for(lambda: not screen.shows("spare key"), "the chat and the galaxy to lose it")
    assert "spare" not in facts.read_text() + app.command("audit", "--json").stdout
