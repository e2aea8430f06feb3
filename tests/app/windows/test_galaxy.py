import itertools
from dataclasses import replace
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit

from agents.features.memory.events import GalaxyChanged, StarsLit
from agents.features.memory.galaxy import Galaxy
from app.windows.galaxy import labels
from app.windows.galaxy.demo import demo
from app.windows.galaxy.window import GalaxyWindow


class Seat(QObject):
    happened = Signal(object)


@pytest.fixture
def stars():
    made = demo()
    numbers = range(1, len(made.ids) + 1)
    return replace(made, ids=tuple(numbers), names=tuple(f"Star number {each}" for each in numbers), memories=9)


@pytest.fixture
def window(qtbot, home):
    """On a display without OpenGL."""
    seat = Seat()
    seat.do = Mock()
    qtbot.addWidget(window := GalaxyWindow(seat, home))
    window.show()
    window.tell = seat.happened.emit
    window.shows = lambda words: any(
        words in each.text() and each.isVisible() for each in window.findChildren(QLabel)
    )
    return window


def test_an_empty_galaxy_explains_itself_with_a_marked_demo(window, stars):
    window.tell(GalaxyChanged(Galaxy.empty()))
    assert (window.shows("Demo"), window.shows("remember that"), bool(window.sky.galaxy.ids)) == (True, True, True)
    window.tell(GalaxyChanged(stars))
    assert (window.shows("Demo"), window.shows("990 stars from 9 memories")) == (False, True)


def test_without_opengl_it_is_flat_and_a_click_or_a_search_chooses_a_star(window, stars, qtbot):
    window.tell(GalaxyChanged(stars))
    view = window.viewport.focusProxy()
    qtbot.waitUntil(lambda: window.viewport.steering.stars_drawn == 990)
    assert window.shows("Flat view")
    x, y = window.sky.frame(view.width(), view.height()).points[0]
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))
    assert window.sky.selected == 0
    (field := window.findChild(QLineEdit)).setText("number 990")
    field.returnPressed.emit()
    qtbot.waitUntil(lambda: not window.sky.camera.flying)
    assert window.sky.camera.centre == pytest.approx(stars.places[989], abs=1e-3)


@pytest.mark.parametrize("turn", [0, 130, 400])
def test_labels_never_collide(window, stars, turn):
    window.tell(GalaxyChanged(stars))
    window.sky.camera.flat = False
    window.sky.camera.drag(turn, turn / 4, 900, pans=False)
    boxes = [box for _, box, _ in labels.placed(window.sky, window.sky.frame(900, 600), QRectF(0, 0, 900, 600), 1)]
    assert len(boxes) > 8
    assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))


def test_recalled_stars_light_up_and_nothing_is_drawn_while_hidden(window, stars, qtbot):
    window.tell(GalaxyChanged(stars))
    window.tell(StarsLit((500,)))
    frame = window.sky.frame(900, 600)
    assert (frame.glow.nonzero()[0].tolist(), frame.sizes[499] > frame.sizes[500]) == ([499], True)
    steering = window.viewport.steering
    qtbot.waitUntil(lambda: steering.frames > 3)
    window.hide()
    drawn = steering.frames
    window.tell(StarsLit((500,)))
    qtbot.wait(200)
    assert steering.frames == drawn
