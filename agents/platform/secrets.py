"""Which files hold keys, passwords or private records. The sandbox's keeper imports this, so it stays light."""

import os
import re
from collections.abc import Sequence

from agents.platform import flatpak

_IN_HOME = (
    ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".pki", ".mozilla", ".thunderbird",
    ".librewolf", ".netrc", ".pgpass", ".npmrc", ".pypirc", ".git-credentials", ".Xauthority", ".ollama/id_ed25519",
    ".var/app", "snap", ".cache/mozilla", ".cache/chromium", ".cache/google-chrome",
)  # fmt: skip
_IN_CONFIG = (
    "google-chrome", "chromium", "BraveSoftware", "microsoft-edge", "vivaldi", "opera", "mozilla", "gcloud",
    "rclone", "gh", "Signal", "Bitwarden", "1Password", "keepassxc", "sops", "pulse/cookie", "warden",
)  # fmt: skip
_IN_DATA = ("keyrings", "kwalletd", "epiphany", "qutebrowser", "Trash", "warden/data")
_IN_SYSTEM = (
    "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private", "/etc/wireguard",
    "/etc/NetworkManager/system-connections", "/run/secrets", "/run/credentials", "/run/user",
)  # fmt: skip

_NAMED = re.compile(
    r"/(?:\.(?:ssh|gnupg|aws|azure|kube|docker|password-store|pki|mozilla|thunderbird|librewolf)"
    r"|\.config/(?:google-chrome[^/]*|chromium|BraveSoftware|microsoft-edge[^/]*|vivaldi|gh|gcloud|rclone|mozilla)"
    r"|snap/chromium/common|\.?secrets|keyrings|kwalletd|\.Trash[^/]*)(?:/|$)"
    r"|/(?:\.env(?:\.(?!example$|sample$)[^/]*)?|[^/]*\.(?:pem|key|p12|pfx|kdbx|keyring|ovpn)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|ssh_host_\w+_key|\.(?:netrc|pgpass|npmrc|pypirc|git-credentials)"
    r"|\.?(?:credentials|secrets)(?:\.(?:json|ya?ml|toml|env|txt|ini|csv))?|token|\.\w+_history|\.?xauth[^/.]*"
    r"|Login Data|Cookies|cookies\.sqlite|logins\.json|key4\.db)$",
    re.IGNORECASE,
)
_PUBLIC = re.compile(r"/(?:usr|nix/store|etc/(?:ssl/certs|apt/keyrings|pki/ca-trust))/|.*/site-packages/")


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder.rstrip('/')}/")


def usual_vaults() -> list[str]:
    """Where programs keep secrets, with links followed: a key folder is often a link into a repository."""
    home = os.path.expanduser("~")
    config = flatpak.user_base("CONFIG")
    data = flatpak.user_base("DATA")
    groups = ((home, _IN_HOME), (config, _IN_CONFIG), (data, _IN_DATA), ("", _IN_SYSTEM))
    paths = [os.path.join(f"{folder}/", name) for folder, names in groups for name in names]
    paths.append(os.environ.get("XAUTHORITY", ""))
    if flatpak.inside():  # Only Warden's own folder is there to be seen, and its private parts are named apart.
        paths.remove(f"{home}/.var/app")
    return [os.path.realpath(path) for path in paths if os.path.exists(path)]


class Secrets:
    """Tells whether a path is secret: by its name, or by lying in a vault, a place where secrets are kept."""

    def __init__(self, vaults: Sequence[str], workspace: str) -> None:
        self.vaults = list(vaults)
        self.workspace = workspace

    def cover(self, path: str) -> bool:
        """Whether `path`, with its links resolved, is secret. The workspace is ordinary even inside a vault."""
        if within(path, self.workspace):
            inner = (vault for vault in self.vaults if within(vault, self.workspace))
            return bool(_NAMED.search(path[len(self.workspace) :])) or any(within(path, vault) for vault in inner)
        return any(within(path, vault) for vault in self.vaults) or (
            bool(_NAMED.search(path)) and not _PUBLIC.match(path)
        )
