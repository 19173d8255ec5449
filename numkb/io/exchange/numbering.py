"""Gives each node and relation of an import one IRI and one number, however the files spell it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from numkb.io.rdf import FREEBASE, FREEBASE_PREFIX, canonical
from numkb.storage.arrays import Array

ABSOLUTE = r"^(?:[A-Za-z][A-Za-z0-9+.-]*://|urn:)\S+$"
_SURROGATE = re.compile("[\ud800-\udfff]")


def valid(text: str) -> str:
    if _SURROGATE.search(text):
        raise ValueError(f"{text[:40]!a} is not UTF-8. Save the files as UTF-8")
    return text


def node_iri(text: str) -> str:
    """Freebase's ids get the dump's IRIs. A name or a literal is its own id."""
    iri = canonical(text)
    return iri if re.match(ABSOLUTE, iri) else text


def relation_iri(text: str) -> str:
    """NumKBQA joins the two halves of a path over a mediator with `|`."""
    bare = text.strip().removeprefix("<").removesuffix(">")
    short = re.sub(FREEBASE_PREFIX, "", bare).replace("|", "..")
    if re.fullmatch(r"\w+(?:[./]+\w+){2,}", short):
        return FREEBASE + short.replace("/", ".")
    return bare if re.match(ABSOLUTE, bare) else text


class Numbering(dict[Any, int]):
    """From a spelling, or a line number in `listed`, to a number. Python runs once for each distinct spelling."""

    def __init__(
        self, spell: Callable[[str], str], list_name: str, listed: Sequence[str] | None, known: Mapping[str, str]
    ) -> None:
        self._spell, self._list_name, self._listed, self._known = spell, list_name, listed, known
        self.iris: dict[str, int] = {}

    def __missing__(self, spelling: Any) -> int:
        self[spelling] = number = self.add(self.iri(spelling))
        return number

    def add(self, iri: str) -> int:
        return self.iris.setdefault(iri, len(self.iris))

    def iri(self, spelling: Any) -> str:
        if type(spelling) is int:
            if self._listed is None:
                raise ValueError(f"its ids are line numbers, but there is no {self._list_name} beside the file")
            if not 0 <= spelling < len(self._listed):
                raise ValueError(f"the id {spelling} is outside {self._list_name}, of {len(self._listed):,} lines")
            spelling = self._listed[spelling]
        if not isinstance(spelling, str):
            raise ValueError(f"{spelling!r:.40} is no id: write a text, or a line number in {self._list_name}")
        return self._known[spelling] if spelling in self._known else self._spell(valid(spelling))

    def fits(self, spellings: Sequence[Any]) -> bool:
        """False if these are line numbers, and some lie past the end of the list."""
        return self._listed is None or set(map(type, spellings)) != {int} or max(spellings) < len(self._listed)

    def numbers(self, spellings: Sequence[Any] | pa.Array) -> Array:
        if isinstance(spellings, pa.Array):
            encoded = spellings.dictionary_encode(null_encoding="encode")
            found: Array = self.numbers(encoded.dictionary.to_pylist())[encoded.indices.to_numpy()]
            return found
        try:
            return np.fromiter(map(self.__getitem__, spellings), np.int32, len(spellings))
        except TypeError as error:
            raise ValueError("an id must be a text or a whole number, not a list or an object") from error
