"""GNOME Online Accounts, which holds the OAuth tokens that Google insists on."""

from typing import Any

from agents.contracts.errors import ToolError
from agents.platform.bus import Bus, BusError

NAME = "org.gnome.OnlineAccounts"


async def offered(bus: Bus) -> list[dict[str, Any]]:
    """The fields of an Account for each service there that signs in by OAuth."""
    try:
        (objects,) = await bus.call(
            NAME, "/org/gnome/OnlineAccounts", "org.freedesktop.DBus.ObjectManager.GetManagedObjects"
        )
    except BusError:
        return []
    found = []
    for path, interfaces in objects.items():
        parts = {
            name.removeprefix(f"{NAME}."): {key: each.value for key, each in values.items()}
            for name, values in interfaces.items()
        }
        if "OAuth2Based" not in parts:
            continue
        identity = parts["Account"].get("PresentationIdentity", "")
        mail = parts.get("Mail", {})
        if mail.get("ImapSupported") and mail.get("SmtpSupported"):
            fields = {"name": "EmailAddress", "user": "ImapUserName", "server": "ImapHost", "sender": "Name"}
            smtp = mail["SmtpHost"]
            if mail.get("SmtpUseSsl") and ":" not in smtp:
                smtp += ":465"
            found.append(
                {"kind": "mail", "online": path, "smtp": smtp} | {k: mail.get(v, "") for k, v in fields.items()}
            )
        for part in ("Calendar", "Contacts"):
            if uri := parts.get(part, {}).get("Uri"):
                found.append({"kind": "dav", "online": path, "name": f"{identity} ({part.lower()})", "server": uri})
    return found


async def token(bus: Bus, path: str) -> str:
    try:
        return str((await bus.call(NAME, path, f"{NAME}.OAuth2Based.GetAccessToken", seconds=20))[0])
    except BusError:
        raise ToolError("GNOME Online Accounts gave no token. Sign in again there.") from None
