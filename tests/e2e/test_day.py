from app.bench.room import wait_for
from tests.support.servers import PASSWORD, message


def test_accounts_are_added_in_settings_and_then_answer_by_voice_and_on_their_pages(provider, screen, app, person):
    def fill(**texts):
        for name, text in texts.items():
            screen.click(name.replace("_", " "), "text")
            screen.xdo("key", "ctrl+a")
            screen.xdo("type", "--delay", 1, text)

    account = provider.mail_account()
    provider.deliver(message("The Landlord <landlord@example.test>", "Handover", "Let's meet tomorrow at 3 pm."))
    provider.make("Work", "calendar")
    app.start()
    screen.open("Settings", "Accounts")
    screen.click("Add account")
    fill(
        Address=account.name,
        Password="wrong",
        Server=account.server,
        Outgoing_server=account.smtp,
        Certificate=account.certificate,
    )
    screen.click("Test and add")
    assert screen.find("refused the password")
    fill(Password=PASSWORD)
    screen.click("Test and add")
    assert screen.find("Mail · Synced")
    screen.click("Add account")
    screen.xdo("key", "Down")
    fill(
        Address=provider.user,
        Password=PASSWORD,
        Server=provider.dav_account().server,
        Certificate=account.certificate,
    )
    screen.click("Test and add")
    assert screen.find("Calendar and contacts · Synced")

    assert "landlord" in person.asks("any new email?")
    screen.click("Today")
    screen.click("Add to calendar")
    wait_for(lambda: "SUMMARY:Handover" in str(provider.stored()), "the event to reach the server")
    screen.open("Calendar", "List")
    assert screen.find("Handover", "button")

    screen.click("Mail")
    screen.click("Handover", "button")
    screen.click("Reply")
    screen.find("Write your message")
    screen.xdo("type", "--delay", 1, "See you then")
    screen.click("Send…")
    assert screen.find("Subject: Re: Handover")
    screen.click("Allow once")
    assert screen.find("It is sent.")
    assert [sent.get_content().strip() for _, sent in provider.sent] == ["See you then"]
    assert PASSWORD not in app.command("audit", "--json").stdout


def test_a_calendar_is_imported_and_exported_and_a_note_dictated_by_mouse(screen, room, app, person):
    def choose(title, place, path):
        screen.click("More", "button")
        screen.xdo("sleep", 0.5, "key", *["Down"] * place, "Return")
        screen.wait_for_focus(title)
        screen.xdo("key", "ctrl+a")
        screen.xdo("type", "--delay", 1, path)
        screen.xdo("key", "Return")

    event = "BEGIN:VEVENT\nUID:1\nSUMMARY:Regatta\nDTSTART:20300601T090000Z\nEND:VEVENT"
    (room.folder / "in.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    app.start()
    screen.click("Calendar")
    choose("Import", 1, room.folder / "in.ics")
    assert screen.find("Imported 1 event")
    choose("Export", 2, room.folder / "out.ics")
    screen.click("Allow once")
    assert screen.find("Exported to")
    assert "SUMMARY:Regatta" in (room.folder / "out.ics").read_text()

    screen.open("Lists and notes", "Notes")
    screen.click("Dictate")
    assert screen.find("Speak now")
    person.hears(person.says("The garden gate is broken."))
    assert screen.find("The garden gate", "button")
    assert screen.shows("Speak now")
    app.command("stop")
    wait_for(lambda: not screen.shows("Speak now"), "the hint to go")
    screen.click("Calendar")
    assert screen.find("New event", "button")
    assert not screen.shows("Exported to")
