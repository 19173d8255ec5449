"""What English can say for each kind, relation and attribute of one KB."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, starmap
from pathlib import Path
from typing import Any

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


class Lexicon:
    def __init__(self, schema: SchemaIndex) -> None:
        self.schema, self.thesaurus = schema, thesaurus()
        self._lines = [line.split(", ") for line in self.thesaurus["nouns"]]
        self._sizes = [
            next((place for place, pattern in enumerate(self.thesaurus["sizes"]) if re.search(pattern, name)), None)
            if unit != CODE
            else None
            for name, unit in zip(schema.attribute_names, schema.units, strict=True)
        ]

    def size(self, noun: str, held: Sequence[int]) -> int | None:
        """The attribute that "largest" is about."""
        settlement = bool(re.search(f"({self.thesaurus['settlements']})$", noun))
        places = {each: place for each in held if (place := self._sizes[each]) is not None}
        return min(places, key=lambda each: -1 if settlement and places[each] == 1 else places[each], default=None)

    def ordinary_words(self) -> frozenset[str]:
        """All that its training questions said, besides names."""
        schema = self.schema
        attributes = list(map(self._attribute, schema.attribute_names, schema.units))
        texts = chain(
            schema.relation_names,
            schema.attribute_names,
            *map(self._nouns, schema.kind_names),
            *starmap(self._relation, schema.catalogue.relations.select("iri", "name", "domain").rows()),
            *(each for words in attributes for each in words.values()),
        )
        spoken = {word for text in texts for word in re.findall("[a-z]+", text)}
        adjectives = (each for words in attributes for way in ("up", "down") for each in words.get(way, ()))
        forms = {form for word in spoken for form in (word, plural(word), third_person(word), past(word), f"{word}ing")}
        forms |= {form for each in adjectives for form in degrees_of(each)}
        return frozenset(forms | FUNCTION_WORDS | {*self.thesaurus["words"].split(), *CARDINALS, *ORDINALS, *MONTHS})

    def _synonyms(self, noun: str) -> list[str]:
        return [each for line in self._lines if noun in line for each in line if each not in self.schema.kind_names]

    def _nouns(self, name: str) -> list[str]:
        return [name, *self._synonyms(name), *self.thesaurus["narrower"].get(name, [])]

    def _relation(self, iri: str, name: str, domain: str) -> list[str]:
        found = [phrasings for pattern, phrasings in self.thesaurus["relations"].items() if re.search(pattern, name)]
        if " " not in name:
            found.append(self.thesaurus["agents"].get(domain.rpartition(" ")[2], ""))
        form, own = said_as(name)
        if form == "r":
            found += self._synonyms(own.rpartition(" ")[2])[:3]
            found += [said_as(last_half(iri))[1]] * (".." in iri)
        return [own, *found]

    def _attribute(self, name: str, unit: str | None) -> dict[str, list[str]]:
        """Its words, under the keys that `thesaurus.yaml` explains."""
        if unit == CODE:  # Only its own name says it.
            return {}
        table = self.thesaurus["dates" if unit == DATE else "attributes"]
        found: dict[str, list[str]] = next((words for pattern, words in table.items() if re.search(pattern, name)), {})
        if counted := re.fullmatch(r"number of (.+)|(.+) count", name):
            found = found | {"counts": [counted[1] or plural(counted[2]), *found.get("counts", ())]}
        if unit == DATE and not found.get("events") and re.fullmatch(r"\w+ed", name):
            found = found | {"events": [f"w {name}"]}
        parts = [other for word in name.split() for other in self.thesaurus["parts"].get(word, ())]
        if name.count(" ") == 1 and not found:
            return {"names": ["of the", "at" if "elevation" in name else "from", *parts]}
        return found | {"parts": parts * (name.count(" ") > 1)}
