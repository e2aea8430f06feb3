"""Finding email addresses in a text, and showing one with its owner's name."""

import re

ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]{1,64}@[\w-]+(?:\.[\w-]+)*")


def shown(name: str, address: str) -> str:
    return f"{name} <{address}>" if name and address else name or address
