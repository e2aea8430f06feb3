from unittest.mock import Mock

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPushButton

from agents.contracts.calls import Call, Outcome, Receipt, Tier
from agents.contracts.events import CallEnded
from app.windows.pages.chat import ChatPage
from app.windows.theme import Theme


def press(page, name):
    next(each for each in page.findChildren(QPushButton) if each.accessibleName() == name).click()


def test_a_dropped_file_goes_with_the_request_and_one_that_is_handed_back_opens(
    qtbot, qapp, tmp_path, monkeypatch, home
):
    seat, assistant, opened = Mock(), Mock(), []
    monkeypatch.setattr("app.windows.receipt.QDesktopServices", Mock(openUrl=opened.append))
    qtbot.addWidget(page := ChatPage(Theme(qapp), seat, home))
    data = QMimeData()
    data.setUrls(
        [QUrl.fromLocalFile(tmp_path / "a b.pdf"), QUrl.fromLocalFile("/c.txt"), QUrl("https://example.org")]
    )
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(5, 5), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
        qapp.sendEvent(page, event)
    press(page, "Remove c.txt")
    press(page, "Send")
    seat.do.call_args.args[0](assistant)
    assert assistant.ask.call_args.args[0] == f"What is in this?\nAttached file: {tmp_path}/a b.pdf"

    receipt = Receipt(Call("document", {}), Tier.READ, Outcome.OK, "Show it", "", file="/made/trip.pdf")
    page.on_event(CallEnded(1, receipt, announced=False))
    press(page, "Open trip.pdf")
    assert opened == [QUrl.fromLocalFile("/made/trip.pdf")]
