"""Finds the numbers, quantities and dates that a question states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from numkb.text.units import Unit, text_unit

CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty""".split()
ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
MONTHS = "january february march april may june july august september october november december".split()

_SMALL = {word: number for number, word in enumerate(CARDINALS)}
_SMALL |= {word: 10 * tens for tens, word in enumerate("thirty forty fifty sixty seventy eighty ninety".split(), 3)}
_LARGE = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_LARGE |= {"k": 1e3, "mn": 1e6, "mio": 1e6, "mil": 1e6, "bn": 1e9}
_MONEY = {"dollar": "$", "dollars": "$", "usd": "$", "euro": "€", "euros": "€"}

_ANY_SMALL, _ANY_LARGE = "|".join(_SMALL), rf"(?:{'|'.join(_LARGE)})"
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_DIGITS = r"(?:\d{1,3}(?:[,\u202f\u00a0 ]\d{3}(?!\d))+(?:\.\d+)?|\d{1,3}(?:\.\d{3}){2,}|\d+,\d\d?(?!\d)|\d*\.?\d+)"
_PATTERN = re.compile(
    rf"""(?<![\w.])(?:
    (?P<year>\d{{4}})-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>[0-3]\d))?\b
    |(?:(?P<before>[0-3]?\d)(?:st|nd|rd|th)?\ (?:of\ )?)?(?P<name>{_MONTH})\.?
        (?:\ (?P<after>[0-3]?\d)(?:st|nd|rd|th)?)?,?\ (?P<of>\d{{3,4}})\b
    |(?P<decade>\d\d\d0|\d0)['’]?s\b
    |(?P<nth>\d{{1,6}}(?:st|nd|rd|th)|{"|".join(ORDINALS[2:])})\b(?P<century>[ -]century)?
    |(?P<feet>\d{{1,2}}|{_ANY_SMALL})\ ?(?:ft\.?|feet|foot|['’])\ ?(?P<inches>\d{{1,2}}|{_ANY_SMALL})(?![\w,.]\d|\d)
        (?:\ ?(?:inch(?:es)?|["”]|in(?=\W*$)))?
    |(?P<money>[$€£]\ ?)?(?P<digits>[-−]?{_DIGITS}(?:e[-+]?\d{{1,2}}\b)?)(?P<times>(?:\ ?{_ANY_LARGE}\b)*)
        (?P<era>\ ?bce?\b)?
    |(?P<spelt>(?:(?:half\ )?a(?=\ {_ANY_LARGE}\b)|{_ANY_SMALL})\b(?:[ -](?:{_ANY_SMALL}|{_ANY_LARGE})\b)*)
    )""",
    re.I | re.X | re.A,
)


@dataclass(frozen=True)
class Quantity:
    start: int
    stop: int
    """Where it stands in the text, without its unit."""
    value: float
    unit: Unit | None = None
    ordinal: bool = False
    until: float | None = None
    """For a date, a decade or a century: where it ends."""
    text: str = ""
    """As written, with its unit."""


def quantities_in(text: str) -> Iterator[Quantity]:
    done = 0
    for found in _PATTERN.finditer(text):
        if found.start() < done or len(found[0]) > 60:
            continue
        quantity, done = _read(found), found.end()
        if found["digits"] or found["spelt"]:
            unit, size = unit_at(text[done : done + 40])
            quantity, done = replace(quantity, unit=quantity.unit or unit), done + size
        yield replace(quantity, text=text[found.start() : done])


def _read(found: re.Match[str]) -> Quantity:
    span = found.span()
    if year := found["year"] or found["of"]:
        month = int(found["month"] or [each[:3] for each in MONTHS].index(found["name"][:3].lower()) + 1)
        day = found["day"] or found["before"] or found["after"]
        start = int(year) + (month - 1) / 12 + (int(day or 1) - 1) / 372
        return Quantity(*span, start, until=start + (1 / 372 if day else 1 / 12))
    if found["decade"]:
        start = int(found["decade"]) + 1900 * (len(found["decade"]) == 2)
        return Quantity(*span, start, until=start + (100 if start % 100 == 0 and start < 2000 else 10))
    if nth := (found["nth"] or "").lower():
        place = ORDINALS.index(nth) if nth in ORDINALS else int(nth[:-2])
        if found["century"]:
            return Quantity(*span, 100 * place - 100, until=100 * place)
        return Quantity(*span, place, ordinal=True)
    if found["feet"]:
        feet, inches = (float(_SMALL.get(found[part].lower(), found[part])) for part in ("feet", "inches"))
        return Quantity(*span, feet + inches / 12, text_unit("ft"))
    if found["spelt"]:
        return Quantity(*span, spelt_value(found["spelt"]))
    digits = found["digits"].replace("−", "-")
    if re.fullmatch(r"-?\d+,\d\d?", digits):
        digits = digits.replace(",", ".")
    value = float(re.sub(r"[^\d+eE-]" if digits.count(".") > 1 else r"[^\d.+eE-]", "", digits))
    for word in re.findall("[a-z]+", found["times"].lower()):
        value *= _LARGE[word]
    return Quantity(*span, -value if found["era"] else value, text_unit(found["money"][0]) if found["money"] else None)


def spelt_value(text: str) -> float:
    total = part = 0.0
    for word in re.split("[ -]", text.lower()):
        if word in _SMALL:
            part += _SMALL[word]
        elif _LARGE.get(word, 0) >= 1000:
            total, part = total + (part or 1) * _LARGE[word], 0
        elif word in _LARGE:
            part = (part or 1) * _LARGE[word]
    return (total + part) * (0.5 if text.lower().startswith("half") else 1)


def unit_at(rest: str) -> tuple[Unit | None, int]:
    """The longest unit with which the text starts, and its length. A bare `in` is no inch."""
    ends = [found.end() for found in re.finditer(r"[^\s?!,;.)]+", rest)][:5]
    for end in reversed(ends):
        text = re.sub(r"^(?:people|inhabitants|residents|persons) (?=per )", "", rest[:end].lstrip(" -"))
        text = re.sub(r"^sq(?=[a-z]{2}$)", "sq ", re.sub("^per ", "/", text))
        if text.lower() not in ("in", "s", "'", "") and (
            unit := text_unit(text) or text_unit(_MONEY.get(text.lower(), text.lower()))
        ):
            return unit, end
    return None, 0
