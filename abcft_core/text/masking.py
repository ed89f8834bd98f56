"""E-mail addresses and phone numbers, hidden in quotes that are passed on."""

import re

_CJK = r"\u3040-\u9fff\uac00-\ud7af"
# Scripts without spaces run straight into an address or a number, so they are no part of one.
_EMAIL = re.compile(
    rf"(?:(?![{_CJK}])[\w.+%-]){{1,64}}[@\uff20](?:(?![{_CJK}])[\w-]){{1,63}}"
    rf"(?:\.(?:(?![{_CJK}])[\w-]){{1,63}}){{1,5}}"
)
_DIGITS = re.compile(r"(?<![\d€$£¥])[+(]{0,2}\d(?:[ ./()\u00a0\u2010-\u2015-]{0,3}\d){6,}")
_DAY = r"(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](?:\d\d){1,2})"
_NOT_A_PHONE = re.compile(
    rf"\(?(?:{_DAY}(?:[ –-]+(?:{_DAY}|\d\d?))?"  # A day, or a stay.
    r"|(?:19|20)\d\d(?:[ /–-]+(?:19|20)\d\d)+"  # Years.
    r"|\d\d?\.\d\d[ –-]+\d\d?\.\d\d"  # Opening hours, or prices.
    r"|[1-9]\d?(?:\.\d{3}){2})"  # Millions.
)


def masked(text: str) -> str:
    """With [e-mail] and [phone] in their place. Any run of seven digits that is no date counts."""
    if _has_at_sign(text):
        text = _EMAIL.sub("[e-mail]", text)
    return _DIGITS.sub(lambda run: run[0] if _NOT_A_PHONE.fullmatch(run[0]) else "[phone]", text)


def contacts(text: str) -> list[tuple[int, int]]:
    """Where an address or a number may be. A quote cut inside one could not be masked."""
    patterns = [_DIGITS, _EMAIL] if _has_at_sign(text) else [_DIGITS]
    return [found.span() for pattern in patterns for found in pattern.finditer(text)]


def _has_at_sign(text: str) -> bool:
    """Few texts have one, and the search for an address is slow."""
    return "@" in text or "\uff20" in text
