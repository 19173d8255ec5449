"""Turns Wikipedia's markup into running text."""

import re

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

HOLE = "\ufffc"
"""Stands for what cannot be shown as text, such as a formula. A sentence that holds one is incomplete."""

_SILENT = re.compile(
    r"cit(e|ation).*|sfn\w*|harv.*|efn.*|refn|rp?|ref\b.*|#tag:ref|cn|fact|clarify|dubious|when|who|which|by whom"
    r"|dead link|update.*|.* needed|.*inline|failed verification|anchor|inflation-fn"
)
_WRAPPERS = {"nowrap", "nobr", "small", "smaller", "big", "lang", "transl", "nts", "val", "vanchor", "em", "sic"}
_SIGNS = {"nbsp": " ", "spaces": " ", "ndash": "–", "snd": " – ", "spaced ndash": " – ", "mdash": "—", "'": "'"}
_JOINS = {"-": "–", "–": "–", "to(-)": " to ", "and(-)": " and ", "x": " by ", "×": " by ", "+/-": " ± "}
_JOINS |= {word: f" {word} " for word in ("to", "and", "or", "by")}
_UNITS = {
    "C": "°C",
    "F": "°F",
    "C-change": "°C",
    "F-change": "°F",
    "in": "inches",
    "acre": "acres",
    "sqmi": "sq mi",
    "sqft": "sq ft",
    "sqyd": "sq yd",
    "sqkm": "km2",
    "cuft": "cu ft",
    "cuyd": "cu yd",
    "cumi": "cu mi",
    "cuft/s": "cu ft/s",
    "oilbbl": "barrels",
    "koilbbl/d": "thousand barrels per day",
    "oilbbl/d": "barrels per day",
    "Moilbbl": "million barrels",
    "Goilbbl": "billion barrels",
    "Moilbbl/d": "million barrels per day",
    "USgal": "US gallons",
    "impgal": "imperial gallons",
    "LT": "long tons",
    "ST": "short tons",
    "MT": "t",
    "PD/km2": "inhabitants per km2",
    "PD/sqkm": "inhabitants per km2",
    "PD/sqmi": "inhabitants per sq mi",
}
"""The codes of `{{convert}}` that are not written as they are read."""
_MULTIPLES = {"e3": "thousand ", "e6": "million ", "e9": "billion ", "e12": "trillion "}
_NUMBER = re.compile(r"[-−+]?[\d.,]*\d(?:[+/]\d+)*(?:e-?\d+)?")


def paragraphs(wikitext: str) -> list[str]:
    """Without headings, lists, tables, pictures and references."""
    text = re.sub(r"'{2,}|__[A-Z]+__", "", _shown(mwparserfromhell.parse(wikitext, skip_style_tags=True)))
    lines = (line.strip() for line in re.sub(r"\{\{|\}\}|\[\[|\]\]", HOLE, text).split("\n"))
    prose = "\n".join(line if line.strip(f"{HOLE} ") and line[0] not in "*#:;|!{=" else "" for line in lines)
    return [each for each in re.split(r"\n{2,}", re.sub(r" ?\([ ,;]*\)", "", prose)) if each.strip()]


def _shown(code: Wikicode) -> str:
    return "".join(map(_node, code.nodes))


def _node(node: Node) -> str:
    match node:
        case Text():
            return str(node.value)
        case HTMLEntity():
            return str(node.normalize())
        case Wikilink():
            hidden = re.match(r"\s*(?:(?i:file|image|category)|[a-z]{2,3}(?:-[a-z]+)*):", str(node.title))
            return "" if hidden else _shown(node.text or node.title).lstrip(":")
        case ExternalLink():
            return _shown(node.title) if node.title else "" if node.brackets else HOLE
        case Template():
            return _template(node)
        case Tag():
            return _tag(node)
    return ""


def _tag(tag: Tag) -> str:
    name = str(tag.tag).strip().lower()
    if name in ("ref", "references", "gallery", "table", "timeline", "imagemap"):
        return ""
    if name in ("li", "dt", "dd"):
        return "\n*"
    if name in ("math", "chem", "ce", "code", "pre", "source", "syntaxhighlight", "score"):
        return HOLE
    inside = " " if name == "br" else _shown(tag.contents)
    return f"^{inside}" if name == "sup" and re.fullmatch(r"[-−]?\d+", inside) else inside


def _template(template: Template) -> str:
    name = " ".join(str(template.name).lower().replace("_", " ").split())
    if _SILENT.fullmatch(name):
        return ""
    if name.startswith("formatnum:"):
        return _number(name.partition(":")[2].strip())
    given = [_shown(each.value).strip() for each in template.params if not each.showkey]
    if name in ("convert", "cvt"):
        return _measurement(given, adjective=any(re.fullmatch(r"(adj|sing)=on", str(each)) for each in template.params))
    if name in ("frac", "sfrac") and len(given) in (2, 3):
        return f"{' '.join(given[:-1])}/{given[-1]}"
    if name in _WRAPPERS and len(given) == len(template.params) == 1 + (name in ("lang", "transl")):
        return given[-1]
    return _SIGNS.get(name, HOLE)


def _measurement(given: list[str], adjective: bool) -> str:
    """What `{{convert}}` was given. Its conversion would only restate that, so it is left out."""
    if len(given) < 2 or not _NUMBER.fullmatch(given[0]):
        return HOLE
    text, rest = _number(given[0]), given[1:]
    while len(rest) > 2 and rest[0] in _JOINS:
        text, rest = text + _JOINS[rest[0]] + _number(rest[1]), rest[2:]
    multiple = next((each for each in _MULTIPLES if rest[0].startswith(each)), "")
    code = rest[0].removeprefix(multiple)
    unit = _UNITS.get(code, code)
    if code in ("in", "acre") and (adjective or text == "1"):
        unit = {"in": "inch"}.get(code, code)
    text += f" {_MULTIPLES.get(multiple, '')}{unit}"
    if len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and (code, rest[2]) in (("ft", "in"), ("lb", "oz"), ("st", "lb")):
        text += f" {_number(rest[1])} {rest[2]}"
    return text


def _number(written: str) -> str:
    grouped = re.sub(r"^-?\d{4,20}", lambda whole: f"{int(whole[0]):,}", written)
    return re.sub("^-", "−", re.sub(r"(?<=\d)\+", " ", grouped))
