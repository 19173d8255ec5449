"""What `ask` gives back, and how it reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numkb.answering.metrics import has_answer
from numkb.kb.bounds import converted
from numkb.text.formatting import cut, show_cell, show_value
from numkb.text.quantities import asked_unit

SHOWN = 10
DETAILED = 100
"""So many of the answers get a path and evidence."""
RUNNERS_UP = 3
MOST_NAMESAKES = 20


@dataclass(frozen=True)
class Evidence:
    """The value by which an answer was ranked, compared or looked up."""

    entity: str
    """The name of what has the value: the answer, or the winner that led to it."""
    attribute: str
    attribute_iri: str
    value: float
    unit: str | None
    literal: str | None
    """As the dump has it. None for a count of neighbours, whose type `attribute_iri` then is."""
    as_of: str | None
    values_held: int
    """How many values of this attribute the entity has. This is the one that counted."""

    @property
    def shown(self) -> str:
        return show_value(self.value, self.unit, self.literal)

    def described(self, answer: str) -> str:
        notes = ["counted in the KB" if self.literal is None else f'the dump says "{self.literal}"']
        notes += [f"as of {self.as_of}"] * (self.as_of is not None)
        notes += [f"the one that counts of {self.values_held} values"] * (self.values_held > 1)
        whose = "" if self.entity == answer else f" of {self.entity}"
        return f"{self.attribute}{whose}: {self.shown} ({'; '.join(notes)})"


@dataclass(frozen=True)
class Answer:
    iri: str
    name: str
    probability: float
    path: str
    """The way from the topic."""
    evidence: Evidence | None


@dataclass(frozen=True)
class Topic:
    """An entity that the question was taken to be about."""

    words: str
    iri: str
    name: str
    namesakes: tuple[str, ...]
    """The IRIs of other entities that these words may name."""


class Reply(list[Answer]):
    """The entities that answer a question, best first. It is true if it has an answer in any form, also "no"."""

    PREDICTED = tuple(
        "answers values unit texts boolean rows columns confidence reason unused guess readings sparql".split()
    )

    def __init__(self, answers: Iterable[Answer] = (), reason: str | None = None) -> None:
        super().__init__(answers)
        self.reason = reason
        """Why there is no answer."""
        self.values: Sequence[float] = ()
        self.unit: str | None = None
        self.texts: Sequence[str] = ()
        """Text answers. If `values` are codes, each is here as the dump has it."""
        self.boolean: bool | None = None
        self.rows: Sequence[Sequence[float | str | None]] = ()
        self.columns: Sequence[str] = ()
        self.confidence: float | None = None
        """The calibrated chance that the best reading's whole answer is right. Only the base model has one."""
        self.unused: Sequence[str] = ()
        self.readings: Sequence[dict[str, Any]] = ()
        self.guess: dict[str, Any] | None = None
        """The best reading, when there is no answer."""
        self.sparql: str | None = None
        self.basis: Sequence[Answer] = ()
        """What `values` were read from, counted or added up."""
        self.runners_up: Sequence[Evidence] = ()
        self.topics: Sequence[Topic] = ()
        self.program: Sequence[str] = ()
        self.notes: list[str] = []
        self.corrected = False
        """Whether the reading is that of a saved correction."""

    def __bool__(self) -> bool:
        return bool(len(self)) or has_answer(vars(self))

    def note_in_asked_unit(self, question: str) -> None:
        if self.values and (unit := asked_unit(question)[0]):
            values = (converted(each, self.unit, unit) for each in self.values[:SHOWN])
            if shown := [show_value(each, unit.name) for each in values if each]:
                self.notes.insert(0, f"That is {'; '.join(shown)}.")

    def as_json(self) -> dict[str, Any]:
        records: dict[str, Sequence[Any]] = {
            "answers": self,
            "basis": self.basis,
            "runners_up": self.runners_up,
            "topics": self.topics,
        }
        plain = (*self.PREDICTED[1:], "program", "notes", "corrected")
        return {name: list(map(_fields, rows)) for name, rows in records.items()} | {
            name: getattr(self, name) for name in plain
        }

    def lines(self) -> list[str]:
        lines = [f"No answer: {self.reason}."] if self.reason else []
        if self.guess:
            reading = f"A guess ({self.confidence:.0%}), read as: {' | '.join(self.guess['program'])}"
            return [*lines, reading, *(f"  {line}" for line in _listed(self.guess)), *self.notes]
        is_numeric = bool(self.values) and not len(self)
        if is_numeric:
            shown = self.texts[:SHOWN] or [show_value(value, self.unit) for value in self.values[:SHOWN]]
            lines.append("; ".join(shown) + "; ..." * (len(self.values) > SHOWN))
        elif not len(self) or self.rows:
            lines += _listed(vars(self))
        listed, indent = (self.basis, "  ") if is_numeric else ((), "") if self.rows else (self, "")
        for answer in listed[:SHOWN]:
            lines.append(f"{indent}{answer.name}  <{answer.iri}>" + f"  {answer.probability:.0%}" * (not is_numeric))
            details = [
                answer.evidence and answer.evidence.described(answer.name),
                answer.path != answer.name and answer.path,
            ]
            lines += [f"{indent}  {detail}" for detail in details if detail]
        if len(listed) > SHOWN:
            lines.append(f"{indent}... and {len(listed) - SHOWN:,} more (--json lists all)")
        if self.runners_up:
            lines.append("Runners-up: " + "; ".join(f"{each.entity} ({each.shown})" for each in self.runners_up))
        if self.program:
            sure = "" if self.confidence is None or (len(self) and not self.rows) else f" ({self.confidence:.0%})"
            lines.append(f"Read as{sure}: {' | '.join(self.program)}")
        return [*lines, *self.notes]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _fields(record: Answer | Evidence | Topic) -> dict[str, Any]:
    """As `asdict`, which takes ten times as long."""
    evidence = getattr(record, "evidence", None)
    return vars(record) | ({"evidence": _fields(evidence)} if evidence else {})


def _listed(found: Mapping[str, Any]) -> list[str]:
    """The first few of a reply's or a reading's, with a table's columns aligned."""
    if found["boolean"] is not None:
        return ["Yes" if found["boolean"] else "No"]
    values, unit, texts, rows, columns = (found[name] for name in ("values", "unit", "texts", "rows", "columns"))
    rows = rows or [[each] for each in texts or [show_value(value, unit) for value in values]]
    table = [[cell_text(each) for each in row] for row in [*([columns] if columns else []), *rows[:SHOWN]]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return lines + [f"... and {len(rows) - SHOWN:,} more (--json lists all)"] * (len(rows) > SHOWN)


def cell_text(cell: float | str | None) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 10_000 else show_value(cell, None)
    return cut(show_cell(cell), 200)
