"""The large providers: their servers, and what they want in place of a password."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    domains: str
    imap: str
    smtp: str
    dav: str
    advice: str
    files_sent_mail: bool = False


_PROVIDERS = (
    Provider(
        r"(?:gmail|googlemail)\.com",
        "imap.gmail.com",
        "smtp.gmail.com:465",
        "",
        "Google refuses your usual password. Sign in through GNOME Online Accounts, or for mail use an app "
        "password from myaccount.google.com/apppasswords. For the calendar, subscribe to the secret iCal address "
        "in its settings.",
        files_sent_mail=True,
    ),
    Provider(
        r"(?:outlook|hotmail|live|msn)\.(?:co\.|com\.)?\w{2,3}",
        "outlook.office365.com",
        "smtp-mail.outlook.com:587",
        "",
        "Microsoft refuses passwords from mail programs. Sign in through GNOME Online Accounts. For the calendar, "
        "publish it in Outlook's settings and subscribe to its ICS link.",
        files_sent_mail=True,
    ),
    Provider(
        r"(?:icloud|me|mac)\.com",
        "imap.mail.me.com",
        "smtp.mail.me.com:587",
        "https://caldav.icloud.com/",
        "iCloud needs an app-specific password, from account.apple.com.",
    ),
    Provider(
        r"fastmail\.(?:com|fm)",
        "imap.fastmail.com",
        "smtp.fastmail.com:465",
        "https://caldav.fastmail.com/",
        "Fastmail needs an app password, from its privacy and security settings.",
    ),
    Provider(
        r"(?:yahoo|ymail)\.(?:com|co\.uk|de|fr)",
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com:465",
        "https://caldav.calendar.yahoo.com/",
        "Yahoo needs an app password, from its account security page.",
    ),
)


def provider_of(address: str) -> Provider | None:
    domain = address.rpartition("@")[2].strip().lower()
    return next((each for each in _PROVIDERS if re.fullmatch(each.domains, domain)), None)


def files_sent_mail(smtp: str) -> bool:
    host = smtp.partition(":")[0]
    return host == "smtp.office365.com" or any(
        each.files_sent_mail and each.smtp.startswith(f"{host}:") for each in _PROVIDERS
    )
