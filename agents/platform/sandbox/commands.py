"""What can be told from the text of a command. The sandbox relies on none of it."""

import re
import shlex

_ROOT = r"(?:sudo|su|doas|pkexec|run0)(?![\w.-])"
_FIRST = r"(?:^|[;&|(`\n]|\b(?:then|do|else|xargs|env|exec|time|nohup)\s)\s*(?:/[\w/]*/)?"
_STEERS = r"warden\s+(?:config|setup|undo|grants|ask|wake)\b"
_NOT_SIMPLE = re.compile(r"[$`\n;&|<>(){}*?\[!#]")

# Each takes the place of the program of its name, so that the desktop's own dialog asks for the password.
THROUGH_POLKIT = (
    'sudo() { local as=(); while [[ $1 == -* ]]; do [[ $1 != -u ]] || { as=(--user "$2"); shift; }; shift; done; '
    'pkexec --disable-internal-agent "${as[@]}" env -C "$PWD" "$@"; }; doas() { sudo "$@"; }; export -f sudo doas; '
)


def asks_for_root(command: str) -> bool:
    return re.search(_FIRST + _ROOT, command) is not None


def mentions_root(command: str) -> bool:
    return re.search(rf"(?<![\w.-]){_ROOT}", command) is not None


def steers_warden(command: str) -> bool:
    return re.search(_FIRST + _STEERS, command) is not None


def mentions_warden(command: str) -> bool:
    return re.search(rf"\b{_STEERS}|WARDEN_HOME|warden_assistant", command) is not None


def paths_in(command: str) -> set[str]:
    words = re.split(r"""[\s;|&<>()='"]+""", re.sub(r"\$\{?HOME\}?", "~", command))
    return {word for word in words if "/" in word and len(word) < 4096 and not re.match(r"~\w", word)}


def simple(command: str) -> str:
    """The command in a standard spelling, if it is one program with fixed arguments. Empty for anything more."""
    unquoted = command if re.search(r'["\\]', command) else re.sub(r"""'[^'"\\]*'""", "", command)
    if _NOT_SIMPLE.search(unquoted):
        return ""
    try:
        words = shlex.split(command)
    except ValueError:
        return ""
    # A quoted tilde is a name, and a bare one the home folder.
    return " ".join(command.split()) if "~" in command else shlex.join(words)
