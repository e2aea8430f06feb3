"""The languages that Whisper knows, readable without loading it."""

from collections.abc import Mapping

_NAMES = """
af Afrikaans am Amharic ar Arabic as Assamese az Azerbaijani ba Bashkir be Belarusian bg Bulgarian bn Bengali
bo Tibetan br Breton bs Bosnian ca Catalan cs Czech cy Welsh da Danish de German el Greek en English es Spanish
et Estonian eu Basque fa Persian fi Finnish fo Faroese fr French gl Galician gu Gujarati ha Hausa haw Hawaiian
he Hebrew hi Hindi hr Croatian ht Haitian hu Hungarian hy Armenian id Indonesian is Icelandic it Italian
ja Japanese jw Javanese ka Georgian kk Kazakh km Khmer kn Kannada ko Korean la Latin lb Luxembourgish ln Lingala
lo Lao lt Lithuanian lv Latvian mg Malagasy mi Maori mk Macedonian ml Malayalam mn Mongolian mr Marathi ms Malay
mt Maltese my Burmese ne Nepali nl Dutch nn Nynorsk no Norwegian oc Occitan pa Punjabi pl Polish ps Pashto
pt Portuguese ro Romanian ru Russian sa Sanskrit sd Sindhi si Sinhala sk Slovak sl Slovenian sn Shona so Somali
sq Albanian sr Serbian su Sundanese sv Swedish sw Swahili ta Tamil te Telugu tg Tajik th Thai tk Turkmen
tl Tagalog tr Turkish tt Tatar uk Ukrainian ur Urdu uz Uzbek vi Vietnamese yi Yiddish yo Yoruba yue Cantonese
zh Chinese
"""
LANGUAGES = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))
"""Each one's English name, by its code."""


def code_of(locale: str) -> str:
    code = locale.lower().replace("-", "_").replace(".", "_").replace("@", "_").partition("_")[0]
    return {"nb": "no", "fil": "tl", "jv": "jw"}.get(code, code)


def of_locale(env: Mapping[str, str]) -> str:
    """The language that the desktop is shown in; English if Whisper doesn't know that."""
    locale = next(filter(None, map(env.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    wanted = [] if code_of(locale) in ("c", "posix") else [*env.get("LANGUAGE", "").split(":"), locale]
    return next((code for code in map(code_of, wanted) if code in LANGUAGES), "en")
