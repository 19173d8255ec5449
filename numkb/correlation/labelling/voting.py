"""The paper's procedure: who may label (section 2.1), and from their votes to one label a sentence (2.2)."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from numkb.correlation.labelling.agreement import jackknife_f1, krippendorff_alpha, majority
from numkb.correlation.labelling.answers import UNANSWERABLE, Answer
from numkb.correlation.labelling.handouts import as_sheet, id_of, procedure, write_new
from numkb.correlation.marked import LABELS, Labelled, Marked
from numkb.errors import NumkbError, raise_all


@dataclass(frozen=True)
class Grade:
    labeller: str
    answered: int
    right: int
    asked: int

    def passes(self, threshold: float) -> bool:
        """A question left open counts as wrong."""
        return self.right / self.asked >= threshold


@dataclass(frozen=True)
class Outcome:
    rows: list[Labelled]
    counts: dict[str, int]
    alpha: float | None
    jackknife: float | None


def grade(votes: Sequence[Answer]) -> list[Grade]:
    key = {Marked.parse(text): label for text, label in procedure().qualification.items()}
    raise_all(
        [f"{vote.place}: this is no question of the qualification test." for vote in votes if vote.marked not in key]
    )
    answered = Counter(vote.labeller for vote in votes)
    right = Counter(vote.labeller for vote in votes if vote.label == key[vote.marked])
    return [Grade(name, answered[name], right[name], len(key)) for name in sorted(answered)]


def qualified(answers: Sequence[Answer], grades: Sequence[Grade], threshold: float) -> list[Answer]:
    """Without the answers of those who failed. One who did not take the test is more likely misnamed."""
    passed = {each.labeller: each.passes(threshold) for each in grades}
    untested = {each.labeller: each.place for each in reversed(answers) if each.labeller not in passed}
    raise_all(
        [
            f"{place}: {name} is not among those who took the qualification test ({', '.join(passed):.200}). "
            "Give the same `labeller` in both files."
            for name, place in sorted(untested.items())
        ]
    )
    return [each for each in answers if passed[each.labeller]]


def decide(votes: Sequence[Answer], negatives: Sequence[Answer]) -> Outcome:
    """Unanswerable can win a vote, and counts as no label in the agreement. A vote overrules a sentence's writer."""
    units: dict[Marked, list[str]] = defaultdict(list)
    for vote in votes:
        units[vote.marked].append(vote.label)
    winners = {marked: majority(labels) for marked, labels in units.items()}
    written = {each.marked: each.label for each in negatives if each.marked not in units}
    groups = {each.marked: each.group for each in (*votes, *negatives) if each.group}
    rows = [
        Labelled(marked, label, id_of(marked), groups.get(marked))
        for marked, label in (winners | written).items()
        if label and label != UNANSWERABLE
    ]
    tally, labels = Counter(winners.values()), Counter(row.label for row in rows)
    counts = {
        "labellers": len({each.labeller for each in (*votes, *negatives)}),
        "sentences voted on": len(units),
        "with only one vote": sum(len(unit) == 1 for unit in units.values()),
        "dropped as tied": tally[None],
        "dropped as unanswerable": tally[UNANSWERABLE],
        "written for a prompt": len(written),
        **{label: labels[label] for label in LABELS},
    }
    answered = [[label for label in unit if label != UNANSWERABLE] for unit in units.values()]
    return Outcome(rows, counts, krippendorff_alpha(answered), jackknife_f1(answered))


def write_labelled(path: Path, rows: Sequence[Labelled]) -> None:
    """As CSV if the name ends so, and otherwise as JSON Lines."""
    if not rows:
        raise NumkbError(
            "No sentence is left: every vote was tied, unanswerable, or by a labeller who failed the test."
        )
    records = [{"id": row.id, "text": str(row.marked), "label": row.label, "group": row.group or ""} for row in rows]
    lines = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    write_new(path, as_sheet(records) if path.suffix.lower() == ".csv" else lines)
