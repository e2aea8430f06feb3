"""The text of a run of a DOCX file: with its raised and lowered digits, its ticks and its equations.

python-docx leaves these out. Mammoth and docx2python each lack some of them, or the styles that a conversion needs.
"""

import re
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_PLAIN = "0123456789+-−=()n"
_SHIFTED = {
    "superscript": ("^", str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")),
    "subscript": ("_", str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ")),
}
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|ère|re|ème|[^\w]+")
_SYMBOLS = {
    "Wingdings": {"FC": "✓", "FB": "✗", "FE": "☑", "FD": "☒", "78": "☒", "A8": "☐", "6F": "☐", "71": "☐"},
    "Wingdings 2": {"50": "✓", "4F": "✗", "52": "☑", "53": "☒", "54": "☒", "A3": "☐", "2A": "☐"},
    "Symbol": {"B0": "°", "B1": "±", "B4": "×", "A3": "≤", "B3": "≥", "6D": "µ", "70": "π", "2D": "−", "D6": "√"},
}
"""These fonts have pictures in the place of letters. Each is given by the last byte of its code."""


def of_run(element: Any) -> str:
    if element.tag == f"{M}oMath":
        return _formula(element)
    text = element.text + "".join(map(_symbol, element.iterchildren(f"{W}sym")))
    font = next(iter(element.xpath("w:rPr/w:rFonts/@w:ascii")), "")
    if font in _SYMBOLS:
        text = "".join(_SYMBOLS[font].get(f"{ord(char):02X}"[-2:], char) for char in text)
    for box in element.iter(f"{W}checkBox"):
        states = [*box.iterchildren(f"{W}checked"), *box.iterchildren(f"{W}default")]
        text += "☒" if states and states[0].get(f"{W}val", "1") in ("1", "true", "on") else "☐"
    shift = next(iter(element.xpath("w:rPr/w:vertAlign/@w:val")), "")
    return _shifted(text, shift) if shift in _SHIFTED and text and not _ORDINAL.fullmatch(text) else text


def _symbol(symbol: Any) -> str:
    code = symbol.get(f"{W}char", "").upper()[-2:]
    return _SYMBOLS.get(symbol.get(f"{W}font", ""), {}).get(code, "[symbol]")


def _shifted(text: str, shift: str) -> str:
    sign, table = _SHIFTED[shift]
    return text.translate(table) if set(text) <= {*_PLAIN, " "} else f"{sign}{_grouped(text)}"


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*|\([^()]*\)", text) else f"({text})"


def _formula(element: Any) -> str:
    """An equation on one line, as it would be typed."""

    def part(name: str) -> str:
        return "".join(map(_formula, element.iterchildren(f"{M}{name}")))

    def sign(name: str, usual: str) -> str:
        found = element.find(f"{element.tag}Pr/{M}{name}")
        return usual if found is None else str(found.get(f"{M}val", ""))

    match element.tag.removeprefix(M):
        case "t":
            return str(element.text or "")
        case "sup" | "deg":
            return _shifted("".join(map(_formula, element)), "superscript")
        case "sub":
            return _shifted("".join(map(_formula, element)), "subscript")
        case "f":
            return f"{_grouped(part('num'))}/{_grouped(part('den'))}"
        case "rad":
            return f"{part('deg')}√({part('e')})"
        case "d":
            inner = sign("sepChr", "|").join(map(_formula, element.iterchildren(f"{M}e")))
            return f"{sign('begChr', '(')}{inner}{sign('endChr', ')')}"
        case "nary":
            return f"{sign('chr', '∫')}{part('sub')}{part('sup')} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "mr" | "eqArr":
            return f"[{', '.join(map(_formula, element.iterchildren(f'{M}e')))}]"
    return "".join(_formula(child) for child in element if isinstance(child.tag, str))
