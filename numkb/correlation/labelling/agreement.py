"""The majority vote, and two measures of how far labellers agree. A unit is the labels that one sentence got."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from statistics import fmean

Units = Iterable[Sequence[str]]


def majority(labels: Sequence[str]) -> str | None:
    """The commonest label, or None for a tie."""
    (label, most), *others = Counter(labels).most_common(2)
    return None if others and others[0][1] == most else label


def krippendorff_alpha(units: Units) -> float | None:
    """For nominal labels: 1 − observed / expected disagreement. None where no disagreement can be expected."""
    totals: dict[str, float] = defaultdict(float)
    disagreement = 0.0
    for unit in units:
        for one, other in permutations(unit, 2):
            totals[one] += 1 / (len(unit) - 1)
            disagreement += (one != other) / (len(unit) - 1)
    if len(totals) < 2:
        return None
    count = sum(totals.values())
    return 1 - (count - 1) * disagreement / (count**2 - sum(total**2 for total in totals.values()))


def jackknife_f1(units: Units) -> float | None:
    """Each label in turn is the truth, and the unit's others are guesses: their macro F1, from 0 to 100.

    The paper averages the F1 of "the other two labels". Here all pairs are pooled, so that the score does not depend
    on the order of a sentence's labels, or on their number. Precision then equals recall.
    """
    pairs = Counter(pair for unit in units for pair in permutations(unit, 2))
    truths = Counter(truth for truth, _ in pairs.elements())
    return 100 * fmean(pairs[label, label] / count for label, count in truths.items()) if truths else None
