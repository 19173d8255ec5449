"""Reads what labellers send back: filled-in sheets, and Label Studio's JSON, JSON-MIN and CSV exports."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from numkb.correlation.labelling.handouts import SHEETS
from numkb.correlation.marked import Marked, label_of
from numkb.errors import raise_all
from numkb.io.rows import Row, read_rows

log = logging.getLogger("numkb")

UNANSWERABLE = "unanswerable"


@dataclass(frozen=True)
class Answer:
    place: str
    labeller: str
    marked: Marked
    label: str
    group: str | None


def read_votes(paths: Sequence[Path]) -> list[Answer]:
    """A sentence is known by its text, so sheets may be sorted, split or cut down."""
    votes = _read(paths, "label", _vote)
    first: dict[tuple[str, Marked], Answer] = {}
    problems = []
    for vote in votes:
        earlier = first.setdefault((vote.labeller, vote.marked), vote)
        if earlier is not vote:
            problems.append(
                f"{vote.place}: {vote.labeller} also labelled this sentence at {earlier.place}. "
                "Remove one, or tell the two people apart in a `labeller` column."
            )
    raise_all(problems)
    return votes


def read_negatives(paths: Sequence[Path]) -> list[Answer]:
    """The sentences written for prompts. Those for one prompt are one group."""
    return _read(paths, "text", _negative)


def _labeller(row: Row) -> str:
    return (row.key("labeller") or "").lower()


def _marked(row: Row) -> Marked:
    return Marked.parse(" ".join(row.needed("text").split()))


def _vote(row: Row) -> tuple[Marked, str, str | None]:
    label = row.needed("label")
    label = UNANSWERABLE if label.lower().strip(" .") == UNANSWERABLE else label_of(label)
    return _marked(row), label, row.key("page_id") or row.key("group")


def _negative(row: Row) -> tuple[Marked, str, str | None]:
    return _marked(row), "negative", row.needed("description")


def _read(paths: Sequence[Path], column: str, read: Callable[[Row], tuple[Marked, str, str | None]]) -> list[Answer]:
    problems: list[str] = []
    answers = []
    for path in paths:
        found, names, blank, known = [], set[str](), 0, len(problems)
        for record in read_rows(path, problems, column):
            try:
                rows = list(_annotations(record))
                names.update(map(_labeller, rows))
                filled = [Answer(row.place, _labeller(row), *read(row)) for row in rows if row.word(column)]
                found += filled
                blank += not filled
            except ValueError as error:
                problems.append(f"{record.place}: {error}.")
        if not found and len(problems) == known:
            problems.append(f"{path}: no `{column}` is filled in. Give the file that the labeller sent back.")
        elif blank:
            log.warning("%s: rows with no `%s` are left out: %d", path, column, blank)
        answers += _signed(path, found, names - {""}, problems)
    raise_all(problems)
    return answers


def _signed(path: Path, answers: list[Answer], names: set[str], problems: list[str]) -> list[Answer]:
    """A name given once holds for the file. With none, `sentences-ada.csv` and `ada/sentences.csv` are Ada's."""
    if len(names) > 1:
        problems += [
            f"{each.place}: `labeller` is empty, and the file has several." for each in answers if not each.labeller
        ]
        return answers
    stem = re.sub("|".join((*SHEETS, "label-studio")), "", path.stem.lower()).strip(" -_.")
    name = next(iter(names), stem or path.resolve().parent.name.lower())
    return [replace(each, labeller=name) for each in answers]


def _annotations(row: Row) -> Iterator[Row]:
    """A task of Label Studio's as one row for each annotation that was not skipped. Any other row as it is."""
    if not isinstance(data := row.fields.get("data"), dict):
        yield row
        return
    try:
        for annotation in row.fields.get("annotations") or []:
            if annotation.get("was_cancelled"):
                continue
            who = annotation.get("completed_by")
            record = data | {"labeller": who.get("id", who.get("email")) if isinstance(who, dict) else who}
            for value in (result["value"] for result in annotation["result"]):
                if "choices" in value:
                    record["label"] = ", ".join(value["choices"])
                elif "text" not in data:
                    record["text"] = " ".join(value["text"])
            yield Row.of(f"{row.place}, task {row.word('id') or 'with no id'}", record)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError("its `annotations` are not as Label Studio writes them; export the project as JSON") from error
