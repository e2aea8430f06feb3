"""The large providers: their servers, and what they want in place of a password."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    """A mail provider's servers, and advice on signing in. `domains` is a pattern for its addresses' domains."""

    domains: str
    imap: str
    smtp: str
    dav: str
    advice: str
    files_sent_mail: bool = False
    has_lists: bool = True


_PROVIDERS = (
    Provider(
        domains=r"(?:gmail|googlemail)\.com",
        imap="imap.gmail.com",
        smtp="smtp.gmail.com:465",
        dav="",
        advice="Google refuses your usual password. Sign in through GNOME Online Accounts, or for mail use "
        "an app password from myaccount.google.com/apppasswords. For the calendar, subscribe to the secret iCal "
        "address in its settings.",
        files_sent_mail=True,
    ),
    Provider(
        domains=r"(?:outlook|hotmail|live|msn)\.(?:co\.|com\.)?\w{2,3}",
        imap="outlook.office365.com",
        smtp="smtp-mail.outlook.com:587",
        dav="",
        advice="Microsoft's mail isn't supported: it refuses passwords, and current GNOME gives no token for IMAP. "
        "For the calendar, publish it in Outlook's settings and subscribe to its ICS link.",
        files_sent_mail=True,
    ),
    Provider(
        domains=r"(?:icloud|me|mac)\.com",
        imap="imap.mail.me.com",
        smtp="smtp.mail.me.com:587",
        dav="https://caldav.icloud.com/",
        advice="iCloud needs an app-specific password, from account.apple.com. Its Reminders can't be synced.",
        has_lists=False,
    ),
    Provider(
        domains=r"fastmail\.(?:com|fm)",
        imap="imap.fastmail.com",
        smtp="smtp.fastmail.com:465",
        dav="https://caldav.fastmail.com/",
        advice="Fastmail needs an app password, from its privacy and security settings.",
    ),
    Provider(
        domains=r"(?:yahoo|ymail)\.(?:com|co\.uk|de|fr)",
        imap="imap.mail.yahoo.com",
        smtp="smtp.mail.yahoo.com:465",
        dav="https://caldav.calendar.yahoo.com/",
        advice="Yahoo needs an app password, from its account security page.",
    ),
)
CONTACTS_BESIDE = {
    "caldav.icloud.com": "https://contacts.icloud.com/",
    "caldav.fastmail.com": "https://carddav.fastmail.com/.well-known/carddav",
}
"""Where a calendar host's provider keeps the contacts."""


def provider_of(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].strip().lower()
    return next((each for each in _PROVIDERS if re.fullmatch(each.domains, domain)), None)


def files_sent_mail(smtp: str) -> bool:
    host = smtp.partition(":")[0]
    return host == "smtp.office365.com" or any(
        each.files_sent_mail and each.smtp.startswith(f"{host}:") for each in _PROVIDERS
    )
