import numpy as np
import pytest

from agents.features.memory import galaxy, graph
from agents.features.memory.phrases import concept_key, key_phrases


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("My dentist is Dr. Rao on Mill Street.", ["Dr. Rao", "Mill Street", "dentist"]),
        ("My sister Ana lives in Porto and teaches piano.", ["Ana", "Porto", "sister", "piano"]),
        ("I usually prefer window seats when I fly.", ["window seats"]),
        ("The locker code is 4417, see https://example.org/a.", ["locker code"]),
        ("Okay, thanks!", []),
    ],
)
def test_key_phrases(text, phrases):
    assert key_phrases(text) == phrases


def test_spellings_of_one_concept_merge():
    assert (
        len({*map(concept_key, ("Dr. Rao", "rao", "Rao's"))})
        == len({*map(concept_key, ("the cafés", "Cafe"))})
        == 1
    )


async def test_like_memories_cluster_and_new_stars_move_no_old_one(user, memory):
    store = user.core.records.store
    garden = ["Tomatoes grow in the greenhouse", "The greenhouse has basil and tomatoes", "Compost feeds the basil"]
    await memory.add_notes([*garden, "The violin needs strings", "The orchestra lent me the violin"])
    await memory.search.embed_all()
    assert await galaxy.lay_out(store)
    assert not await galaxy.lay_out(store)
    before = await store.run(galaxy.stored)
    cluster = dict(zip(before.names, before.clusters, strict=True))
    assert cluster["Tomatoes"] == cluster["Greenhouse"] != cluster["Violin"] == cluster["Orchestra"]
    weight = dict(zip(before.names, before.weights, strict=True))
    assert weight["Violin"] > weight["Orchestra"]

    await memory.add_notes(["Rosin is for the violin", "The passport is in the drawer"])
    await galaxy.lay_out(store)
    after = await store.run(galaxy.stored)
    assert np.array_equal(after.places[[after.ids.index(each) for each in before.ids]], before.places)
    assert after.clusters[after.names.index("Rosin")] == cluster["Violin"]
    assert after.clusters[after.names.index("Passport")] not in before.clusters
    apart = np.linalg.norm(after.places[:, None] - after.places, axis=2) + 9 * np.eye(len(after.ids))
    assert apart.min() > 0.9
    violin = await store.run(lambda db: graph.concept(db, after.ids[after.names.index("Violin")]))
    assert (violin.count, {each.words for each in violin.neighbours}) == (3, {"Strings", "Orchestra", "Rosin"})


async def test_a_single_star_has_a_place_and_goes_with_its_fact(user, workspace):
    await user.ask("remember that I like tea")
    await galaxy.lay_out(user.core.records.store)
    stars = await user.core.records.store.run(galaxy.stored)
    assert (stars.names, np.isfinite(stars.places).all()) == (("Tea",), True)
    (workspace / "MEMORY.md").write_text("")
    await user.memory.refresh()
    await galaxy.lay_out(user.core.records.store)
    assert await user.core.records.store.rows("SELECT * FROM concepts") == []


@pytest.mark.parametrize(
    ("fact", "name"),
    [
        ("My sister Anna lives in Porto.", "Anna"),
        ("my sister anna lives in porto", "Anna"),
        ("My son Will plays chess.", "Will"),
        ("Will is my brother.", "Will"),
        ("My wife is called June.", "June"),
        ("My neighbour Don has a dog.", "Don"),
    ],
)
def test_a_persons_name_is_a_star(fact, name):
    assert name in key_phrases(fact)
    assert concept_key(name)
    assert not {"May", "Plays"} & set(key_phrases("My son plays in May. Her birthday is May 3."))
