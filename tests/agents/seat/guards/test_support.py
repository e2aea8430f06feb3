import pytest

from agents.seat.guards.support import borne_out

BILL = ["Bill\nTotal: 912.00"]
FERRIES = ["Zone A: 4.20. Zone B: 6.80.", "North Isle. Last boat: 21:40."]


@pytest.mark.parametrize(
    ("answer", "request_", "results", "kept"),
    [
        ("The total is 912.00.", "What is the total?", BILL, "The total is 912.00."),
        (
            "The file doesn't mention a due date.",
            "What is the due date?",
            BILL,
            "The file doesn't mention a due date.",
        ),
        ("The file does not exist or cannot be opened.", "What is the total?", BILL, ""),
        ("The file /home/bill.pdf does not exist.", "What is the total in /home/bill.pdf?", BILL, ""),
        ("The key was not found.", "What failed?", ["Error: key not found"], "The key was not found."),
        ("It is 912.00. It is high because prices rose.", "What is the total?", BILL, "It is 912.00."),
        ("A ticket to North Isle is 4.20.", "What is a ticket to North Isle?", FERRIES, ""),
        (
            "Boats to North Isle end at 21:40.",
            "When is the last boat?",
            FERRIES,
            "Boats to North Isle end at 21:40.",
        ),
        ("Rechnung mit Summe und Betrag.", "Translate the bill", BILL, "Rechnung mit Summe und Betrag."),
    ],
)
def test_only_what_the_results_bear_out_is_kept(answer, request_, results, kept):
    assert borne_out(answer, request_, results) == kept
