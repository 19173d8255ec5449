"""What English can say for each kind, relation and attribute of one KB."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from numkb.answering.legacy_planner.programs.schema_index import SchemaIndex
from numkb.text.dates import MONTHS
from numkb.text.english import said_as
from numkb.text.formatting import CODE, DATE
from numkb.text.inflection import degrees_of, past, plural, third_person
from numkb.text.iri_names import last_half
from numkb.text.spellings import CARDINALS, ORDINALS
from numkb.text.words import FUNCTION_WORDS


@cache
def thesaurus() -> dict[str, Any]:
    content: dict[str, Any] = yaml.load(Path(__file__).with_name("thesaurus.yaml").read_bytes(), yaml.BaseLoader)
    return content


def split_commas(text: str) -> list[str]:
    return [each.strip() for each in text.split(",")]


class Phrasing(NamedTuple):
    """One way to say a relation. `thesaurus.yaml` explains the forms."""

    form: str
    text: str
    swapped: bool = False

    @classmethod
    def read(cls, entry: str) -> "Phrasing":
        return cls(entry.lstrip("~")[0], entry.lstrip("~")[2:], entry.startswith("~"))


@dataclass(frozen=True)
class AttributeWords:
    """For an attribute."""

    names: Sequence[str] = ()
    up: Sequence[str] = ()
    down: Sequence[str] = ()
    counts: Sequence[str] = ()
    ways: Sequence[str] = ()
    events: Sequence[str] = ()
    verb: str = ""
    bad: str = ""


class Lexicon:
    def __init__(self, schema: SchemaIndex) -> None:
        self.schema, self.thesaurus = schema, thesaurus()
        self._lines = [split_commas(line) for line in self.thesaurus["nouns"]]
        self.nouns = [self._nouns(name) for name in schema.kind_names]
        self.relations = [
            self._relation(*row) for row in schema.catalogue.relations.select("iri", "name", "domain").rows()
        ]
        self.attributes = [self._attribute(*pair) for pair in zip(schema.attribute_names, schema.units, strict=True)]
        self._sizes = [
            next((place for place, pattern in enumerate(self.thesaurus["sizes"]) if re.search(pattern, name)), None)
            if unit != CODE
            else None
            for name, unit in zip(schema.attribute_names, schema.units, strict=True)
        ]
        self.spoken = self._spoken()
        """The words for what the KB has."""

    def synonyms(self, noun: str) -> list[str]:
        return [each for line in self._lines if noun in line for each in line if each not in self.schema.kind_names]

    def _nouns(self, name: str) -> list[str]:
        others = self.synonyms(name)
        others += [each for each in self.thesaurus["narrower"].get(name, []) if each not in self.schema.kind_names]
        return [name] * max(1, len(others) * 3 // 2) + others

    def _relation(self, iri: str, name: str, domain: str) -> list[Phrasing]:
        found = [phrasings for pattern, phrasings in self.thesaurus["relations"].items() if re.search(pattern, name)]
        if " " not in name and (agent := self.thesaurus["agents"].get(domain.rpartition(" ")[2])):
            found.append(agent)
        others = [Phrasing.read(entry) for phrasings in found for entry in split_commas(phrasings)]
        own = Phrasing(*said_as(name))
        if own.form == "r":
            start, _, last = own.text.rpartition(" ")
            others += [Phrasing("r", f"{start} {each}".strip()) for each in self.synonyms(last)[:3]]
            others += [Phrasing(*said_as(last_half(iri)))] * (".." in iri)
        return [own] * max(1, len(others) // (8 if ".." in iri else 3)) + others

    def _attribute(self, name: str, unit: str | None) -> AttributeWords:
        if unit == CODE:  # Only its own name says it.
            return AttributeWords()
        table = self.thesaurus["dates" if unit == DATE else "attributes"]
        found: dict[str, Any] = next((words for pattern, words in table.items() if re.search(pattern, name)), {})
        if counted := re.fullmatch(r"number of (.+)|(.+) count", name):
            found = found | {"counts": [counted[1] or plural(counted[2]), *found.get("counts", ())]}
        if unit == DATE and not found.get("events") and re.fullmatch(r"\w+ed", name):
            found = found | {"events": [f"w {name}"]}
        first, _, second = name.partition(" ")
        if second and " " not in second and not found:
            firsts, seconds = ([word, word, *self.thesaurus["parts"].get(word, ())] for word in (first, second))
            orders = (
                "{0} {1}",
                "{1} {0}",
                "{1} of the {0}",
                "{1} at the {0}" if "elevation" in name else "{0} from {1}",
            )
            found = {"names": [order.format(one, other) for order in orders for one in firsts for other in seconds]}
        swapped = [
            re.sub(rf"\b{word}\b", other, name)
            for word in name.split()
            for other in self.thesaurus["parts"].get(word, ())
        ]
        return replace(AttributeWords(**found), names=[*found.get("names", ()), *swapped * (name.count(" ") > 1)])

    def size(self, noun: str, held: Sequence[int]) -> int | None:
        """The attribute that "largest" is about."""
        settlement = bool(re.search(f"({self.thesaurus['settlements']})$", noun))
        places = {each: place for each in held if (place := self._sizes[each]) is not None}
        return min(places, key=lambda each: -1 if settlement and places[each] == 1 else places[each], default=None)

    def _spoken(self) -> set[str]:
        texts = [
            *self.schema.relation_names,
            *self.schema.attribute_names,
            *(each for nouns in self.nouns for each in nouns),
        ]
        texts += [sense.text for phrasings in self.relations for sense in phrasings]
        for words in self.attributes:
            texts += [*words.names, *words.counts, *words.ways, *words.events, *words.up, *words.down]
        return {word for text in texts for word in re.findall("[a-z]+", text)}

    def ordinary_words(self) -> frozenset[str]:
        """All that its training questions said, besides names."""
        forms = {
            form for word in self.spoken for form in (word, plural(word), third_person(word), past(word), f"{word}ing")
        }
        forms |= {form for words in self.attributes for each in (*words.up, *words.down) for form in degrees_of(each)}
        return frozenset(forms | FUNCTION_WORDS | {*self.thesaurus["words"].split(), *CARDINALS, *ORDINALS, *MONTHS})
