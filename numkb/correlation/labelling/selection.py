"""The paper's filters (section 2.2), and a random sample of the sentences that pass them."""

import hashlib
import heapq
import logging
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from numkb.correlation.labelling.corpus import Sentence
from numkb.correlation.marked import MAX_LENGTH, Marked
from numkb.text.prose import quantity_phrases

log = logging.getLogger("numkb")

MIN_LENGTH = 64
MEASUREMENTS = "two measurements"
QUANTITIES = "two quantities"


@dataclass(frozen=True, order=True)
class Candidate:
    luck: str
    """A seeded hash. The highest are taken, so the sample does not depend on the order of the input."""
    marked: Marked = field(compare=False)
    page_id: int | str = field(compare=False)


@dataclass(frozen=True)
class Selection:
    chosen: dict[str, list[Candidate]]
    counts: Counter[str]
    """Every sentence read, under its kind or under the reason for which it was dropped."""


def sift(text: str) -> tuple[str, Marked | None]:
    """The sentence's kind and its two numbers, or else why it is dropped. A measurement has a unit."""
    if len(text) < MIN_LENGTH:
        return f"shorter than {MIN_LENGTH} characters", None
    if len(text) > MAX_LENGTH:
        return f"longer than {MAX_LENGTH:,} characters", None
    if "*" in text:
        return "holds a star, which would pass for a mark", None
    found = [each for each in quantity_phrases(text) if not each.is_name]
    if any(each.is_date for each in found):
        return "holds a date", None
    for kind, pair in ((MEASUREMENTS, [each for each in found if each.unit]), (QUANTITIES, found)):
        if len(pair) == 2:
            return kind, Marked(text, pair[0].span, pair[1].span)
    return f"{'fewer' if len(found) < 2 else 'more'} than two quantities", None


def select(sentences: Iterable[Sentence], sizes: dict[str, int], seed: int, skip: Collection[str] = ()) -> Selection:
    """Up to `sizes[kind]` different sentences of each kind. No more than those are held in memory."""
    chosen: dict[str, list[Candidate]] = {kind: [] for kind in sizes}
    counts: Counter[str] = Counter()
    held: set[str] = set()
    for number, sentence in enumerate(sentences, 1):
        if number % 100_000 == 0:
            log.info("Read %s sentences", f"{number:,}")
        kind, marked = ("sent out before", None) if sentence.text in skip else sift(sentence.text)
        counts[kind] += 1
        if marked and (luck := hashlib.sha256(f"{seed} {marked}".encode()).hexdigest()) not in held:
            held.add(luck)
            heapq.heappush(chosen[kind], Candidate(luck, marked, sentence.page_id))
            if len(chosen[kind]) > sizes[kind]:
                held.remove(heapq.heappop(chosen[kind]).luck)
    return Selection(chosen, counts)
