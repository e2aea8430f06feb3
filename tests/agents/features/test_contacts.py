import pytest

from agents.contracts.approval import Decision
from agents.services.accounts.address_books import cards
from agents.services.people.sounds import sounding_like

# From reading each file: its number of contacts, and the last one's name, addresses and numbers.
SAMPLES = {
    "John_Doe_BLACK_BERRY": (1, "John Doe", 0, 1),
    "John_Doe_GMAIL": (1, "Mr. John Richter, James Doe Sr.", 1, 2),
    "John_Doe_IPHONE": (1, "Mr. John Richter James Doe Sr.", 1, 7),
    "John_Doe_MAC_ADDRESS_BOOK": (1, "Mr. John Richter,James Doe Sr.", 1, 7),
    "John_Doe_MS_OUTLOOK": (1, "Mr. John Richter James Doe Sr.", 1, 2),
    "John_Doe_ANDROID": (6, "ÑÑÑÑ", 1, 1),
    "gmail-list": (3, "Doug White", 1, 0),
    "gmail-single": (1, "Greg Dartmouth", 1, 2),
    "issue114": (1, "Dummy, Dummy", 1, 2),
    "outlook-2003": (1, "John Doe III", 1, 4),
    "rfc2426-example": (2, "Tim Howes", 1, 2),
    "rfc6350-example": (1, "Simon Perreault", 1, 2),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_real_exports(shared, name):
    found, problems, _ = cards.of_file(str(shared / "vcf" / f"{name}.vcf"), "")
    last = found[-1]["facts"]
    assert (len(found), last["name"], len(last["emails"]), len(last["phones"]), problems) == (*SAMPLES[name], [])
    assert cards.prepare([found[-1]["data"]], "")[0]["facts"] == last


@pytest.mark.parametrize(
    "text",
    [
        "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:M=FCl=\nler;Zo=EB\n"
        "EMAIL:z@example.org\nTEL;CELL:+49 1\nEND:VCARD",
        "begin:vcard\r\nversion:4.0\r\nfn:Zoë M\r\n "
        "üller\r\na.email:z@example.org\r\ntel;value=uri:tel:+49 1\r\nend:vcard\r\n",
        "First Name,Last Name,E-mail 1 - Label,E-mail 1 - Value,Phone 1 - Value\nZoë,Müller,* "
        "Home,z@example.org,+49 1 ::: +49 1\n",
        "Exported\n\nFirst Name;Last Name;E-mail Address;E-mail Display Name;Mobile "
        "Phone;Birthday\nZoë;Müller;z@example.org;Z;+49 1;0/0/00\n;;;;;\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_each_form_gives_the_same_person(tmp_path, text, encoding):
    (file := tmp_path / "people").write_bytes(text.encode(encoding))
    (found,), problems, _ = cards.of_file(str(file), "")
    assert [found["facts"][name] for name in ("name", "emails", "phones")] == [
        "Zoë Müller",
        ["z@example.org"],
        ["+49 1"],
    ]
    assert (found["facts"]["birthday"], problems) == ("", [])


NAMES = [
    "Catherine Meyer",
    "Jon Snow",
    "John Smyth",
    "Shawn O'Neill",
    "Tim Berg",
    "Tom Berg",
    "Stephen Müller",
    "Geoff Phillips",
]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Kathryn", [0]),
        ("Katherine Mayer", [0]),
        ("John", [1, 2]),
        ("Jon Smith", [2]),
        ("Sean O'Neal", [3]),
        ("Tim", [4]),
        ("Steven Mueller", [6]),
        ("Jeff Philips", [7]),
        ("Berg", [4, 5]),
        ("Mary", []),
        ("?", []),
    ],
)
def test_a_name_matches_by_its_sound(heard, meant):
    assert sounding_like(heard, NAMES, lambda name: [name]) == [NAMES[at] for at in meant]


async def test_contacts_are_made_found_changed_and_deleted(user, home):
    async def does(action, **arguments):
        return (await user.directly("contact", action=action, **arguments)).result

    (home.workspace / "a.vcf").write_text("BEGIN:VCARD\nFN:Jon Snow\nTEL:555 1\nEND:VCARD\nBEGIN:VCARD\nFN:Cut")
    user.decision = Decision.ONCE
    assert (await does("import", path="a.vcf")).startswith("Imported 1 contact. “Cut” was left out")
    await does("create", name="John Smyth", phone="555 2", email="js@example.org", birthday="1980-02-29")
    assert await user.reply("What's John's number?") == "Which one: John Smyth or Jon Snow?"
    assert await user.reply("what is Jon Smith's email address") == "John Smyth's email address is js@example.org."
    await does("update", name="Snow", phone="555 3", email="", new_name="Jon; Snow")
    assert (await does("import", path="a.vcf")).startswith("Imported 0 contacts, 1 already there.")
    assert await does("search", name="5553") == "Jon; Snow; phone 555 3."
    assert await does("delete", name="Smith") == "Deleted the contact John Smyth."
    await user.ask("undo that")
    assert (await does("search", name="Smyth")).endswith("birthday February 29, 1980.")


def test_the_commands(warden, tmp_path):
    (file := tmp_path / "a.csv").write_text("Name,Email,Phone\nZoë,z@example.org,1\n")
    assert [warden("contact", "import", file, "--json").records[0]["added"] for _ in range(2)] == [1, 0]
    ((record),) = warden("contact", "list", "--json").records
    assert (record["name"], record["emails"], record["phones"]) == ("Zoë", ["z@example.org"], ["1"])
    file.write_text("a,b\n1,2")
    assert "neither a vCard" in warden("contact", "import", file, code=1).stderr
