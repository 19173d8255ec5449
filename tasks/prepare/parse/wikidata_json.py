"""Restates an entity of Wikidata's JSON as the triples that its RDF dump has, as far as `normalise` reads them."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from numkb.io.rdf import LANG_STRING, PROP, RDFS, STRING, WIKIBASE, XSD
from numkb.tasks.prepare.parse.lines import Row
from numkb.text.unit_codes import WIKIDATA

_TERMS = {
    "labels": f"{RDFS}label",
    "aliases": "http://www.w3.org/2004/02/skos/core#altLabel",
    "descriptions": "http://schema.org/description",
}
_JULIAN, _EARTH = f"{WIKIDATA}Q1985786", f"{WIKIDATA}Q2"
_UNKNOWN = "http://www.wikidata.org/.well-known/genid/unknown"
Term = tuple[str, str | None, str | None]


def entity_rows(entity: dict[str, Any]) -> Iterator[Row]:
    """`Special:EntityData` and the API wrap their entities. PHP writes an empty object as an empty list."""
    if "entities" in entity:
        for each in entity["entities"].values():
            yield from entity_rows(each)
        return
    iri = WIKIDATA + entity["id"]
    for field, predicate in _TERMS.items():
        for terms in (entity.get(field) or {}).values():
            for term in terms if isinstance(terms, list) else [terms]:
                yield iri, predicate, term["value"], LANG_STRING, term["language"].lower()
    for property_, statements in (entity.get("claims") or {}).items():
        for number, statement in enumerate(statements):
            node = f"{WIKIDATA}statement/{entity['id']}-{property_}-{number}"
            yield iri, PROP + property_, node, None, None
            yield from _statement_rows(node, property_, statement)


def _statement_rows(node: str, property_: str, statement: dict[str, Any]) -> Iterator[Row]:
    yield node, f"{WIKIBASE}rank", f"{WIKIBASE}{statement.get('rank', 'normal').title()}Rank", None, None
    for snak in (statement.get("qualifiers") or {}).get("P585", []):
        if "datavalue" in snak:
            yield node, f"{PROP}qualifier/P585", *_simple(snak["datavalue"])
    snak = statement["mainsnak"]
    if "datavalue" not in snak:
        if snak["snaktype"] == "somevalue":
            yield node, f"{PROP}statement/{property_}", _UNKNOWN, None, None
        return
    simple, value = _simple(snak["datavalue"]), snak["datavalue"]["value"]
    yield node, f"{PROP}statement/{property_}", *simple
    if (kind := snak["datavalue"]["type"]) in ("quantity", "time"):
        yield node, f"{PROP}statement/value/{property_}", (full := f"{node}-value"), None, None
        if kind == "time":
            yield full, f"{WIKIBASE}timeValue", *simple
            yield full, f"{WIKIBASE}timePrecision", str(value["precision"]), f"{XSD}integer", None
        else:
            yield full, f"{WIKIBASE}quantityAmount", *simple
            yield (
                full,
                f"{WIKIBASE}quantityUnit",
                WIKIDATA + "Q199" if value["unit"] == "1" else value["unit"],
                None,
                None,
            )


def _simple(datavalue: dict[str, Any]) -> Term:
    value = datavalue["value"]
    match datavalue["type"]:
        case "wikibase-entityid":
            return WIKIDATA + (value.get("id") or f"Q{value['numeric-id']}"), None, None
        case "quantity":
            return str(value["amount"]), f"{XSD}decimal", None
        case "time":
            return _timestamp(value), f"{XSD}dateTime", None
        case "monolingualtext":
            return value["text"], LANG_STRING, value["language"].lower()
        case "globecoordinate":
            globe = "" if (value.get("globe") or _EARTH) == _EARTH else f"<{value['globe']}> "
            return (
                f"{globe}Point({value['longitude']} {value['latitude']})",
                "http://www.opengis.net/ont/geosparql#wktLiteral",
                None,
            )
    return str(value), STRING, None


def _timestamp(value: dict[str, Any]) -> str:
    """As in the RDF dump: 1 BCE is the year 0, and a Julian day is given in the Gregorian calendar."""
    year, month, day = map(int, re.findall(r"^[-+]?\d+|(?<=-)\d+", value["time"])[:3])
    year += year < 0 and value["precision"] >= 9
    if value.get("calendarmodel") == _JULIAN and value["precision"] >= 11 and month and day:
        year, month, day = _gregorian(year, month, day)
    return f"{'-' * (year < 0)}{abs(year):04}-{month or 1:02}-{day or 1:02}T{value['time'].partition('T')[2]}"


def _gregorian(year: int, month: int, day: int) -> tuple[int, int, int]:
    """Counts days from 1 March of the year 0, when the Julian calendar was two days ahead."""
    years, months = divmod(12 * year + month - 3, 12)
    cycles, days = divmod(365 * years + years // 4 + (153 * months + 2) // 5 + day - 3, 146_097)
    found = date(2000, 3, 1) + timedelta(days)
    return found.year - 2000 + 400 * cycles, found.month, found.day
