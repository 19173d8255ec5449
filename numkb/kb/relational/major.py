"""What "major cities" are: those of their class that are above a cutoff in size."""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, cast

from numkb.kb.relational.database import Database
from numkb.kb.relational.index import UNTYPED
from numkb.kb.relational.language import Column
from numkb.text.formatting import show_value
from numkb.text.words import spelling, stem

MAJOR = "major"
_BEFORE_A_NOUN = re.compile(r"(?:^Major|\bmajor) (\w+)")
_SIZES = (r"population( total)?|inhabitants", "length", r"(surface |total )?area( total)?", "volume", "capacity")
"""A class's size is the first of these that it has."""
QUANTILE = 0.75


class Major(NamedTuple):
    said: str
    noun: str
    size: Column
    cutoff: str
    """With its unit."""
    meant: str


class Cutoffs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.learnt: dict[str, float] = {}
        """By the IRI of a class. Without one, its top quarter is major."""
        self._size, self._usual = cache(self._find_size), cache(self._top_quarter)

    def found(self, question: str) -> Iterator[Major]:
        """Not where the two words are a name or a text of the KB."""
        database = self._database
        for each in _BEFORE_A_NOUN.finditer(question):
            if (size := self._size(stem(each[1].lower()))) and database.index.holders([spelling(each[0])]).is_empty():
                above = self.learnt.get(database.iri(Column(size.owner, "entity")), self._usual(size))
                cutoff = show_value(above, database.unit(size))
                yield Major(each[0], each[1], size, cutoff, f"{each[1]} with {database.name(size)} over {cutoff}")

    def _find_size(self, noun: str) -> Column | None:
        """None if the schema has the adjective for this class, as in a student's `major`, or in `major city`."""
        database = self._database
        names = {each: [stem(word) for word in database.name(each).lower().split()] for each in database.sizes}
        owners = [each.owner for each in names if each.kind == "entity" and names[each] == [noun]]
        own = [each for each in names if each.owner in owners[:1] and each.owner != UNTYPED]
        if [MAJOR, noun] in names.values() or any(MAJOR in names[each] for each in own):
            return None
        numbers = {each: database.name(each).lower() for each in own if each.kind == "number"}
        return next((each for size in _SIZES for each in numbers if re.fullmatch(size, numbers[each])), None)

    def _top_quarter(self, size: Column) -> float:
        """Rounded down to two digits."""
        value = cast(float, self._database.cells(size)["value"].quantile(QUANTILE, "lower"))
        step = 10.0 ** (math.floor(math.log10(abs(value) or 1)) - 1)
        return math.floor(value / step) * step
