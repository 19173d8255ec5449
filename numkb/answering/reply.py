"""What `ask` gives back, and how it reads."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from numkb.text.formatting import cut, show_cell, show_value

SHOWN = 10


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
    """The entities that answer a question, best first. It is true if it has those or `values`."""

    def __init__(self, answers: Iterable[Answer] = (), reason: str | None = None) -> None:
        super().__init__(answers)
        self.reason = reason
        """Why there is no answer."""
        self.values: Sequence[float] = ()
        self.unit: str | None = None
        self.texts: Sequence[str] = ()
        """Text answers. If `values` are codes, each is here as the dump has it."""
        self.basis: Sequence[Answer] = ()
        """What `values` were read from, counted or added up."""
        self.runners_up: Sequence[Evidence] = ()
        self.topics: Sequence[Topic] = ()
        self.program: Sequence[str] = ()
        self.notes: list[str] = []

    def __bool__(self) -> bool:
        return bool(len(self) or self.values)

    def as_json(self) -> dict[str, Any]:
        records: dict[str, Sequence[Any]] = {
            "answers": self,
            "basis": self.basis,
            "runners_up": self.runners_up,
            "topics": self.topics,
        }
        plain = ("values", *["texts"] * bool(self.texts), "unit", "program", "notes", "reason")
        return {name: [asdict(each) for each in rows] for name, rows in records.items()} | {
            name: getattr(self, name) for name in plain
        }

    def lines(self) -> list[str]:
        lines = [f"No answer: {self.reason}."] if self.reason else []
        if self.values:
            shown = self.texts[:SHOWN] or [show_value(value, self.unit) for value in self.values[:SHOWN]]
            lines.append("; ".join(shown) + "; ..." * (len(self.values) > SHOWN))
        listed, indent = (self.basis, "  ") if self.values else (self, "")
        for answer in listed[:SHOWN]:
            lines.append(f"{indent}{answer.name}  <{answer.iri}>" + f"  {answer.probability:.0%}" * (not self.values))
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
            lines.append(f"Read as: {' | '.join(self.program)}")
        return [*lines, *self.notes]

    def __str__(self) -> str:
        return "\n".join(self.lines())


class QueryReply(Reply):
    """The base model's. It is also true if it has `texts` or `rows`."""

    PREDICTED = tuple("values unit texts rows columns confidence reason unused guess readings sparql".split())

    def __init__(self, answers: Iterable[Answer] = (), reason: str | None = None) -> None:
        super().__init__(answers, reason)
        self.rows: Sequence[Sequence[float | str | None]] = ()
        self.columns: Sequence[str] = ()
        self.confidence = 0.0
        """The calibrated chance that the best reading's whole answer is right."""
        self.unused: Sequence[str] = ()
        self.readings: Sequence[dict[str, Any]] = ()
        self.guess: dict[str, Any] | None = None
        """The best reading, when there is no answer."""
        self.sparql: str | None = None

    def __bool__(self) -> bool:
        return bool(len(self) or self.values or self.texts or self.rows)

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {name: getattr(self, name) for name in self.PREDICTED}

    def lines(self) -> list[str]:
        if self.guess:
            guessed = _listed(**{name: self.guess[name] for name in ("values", "unit", "texts", "rows", "columns")})
            found = [f"  {line}" for line in guessed]
            reading = f"A guess ({self.confidence:.0%}), read as: {' | '.join(self.guess['program'])}"
            return [f"No answer: {self.reason}.", reading, *found, *self.notes]
        if self.reason or len(self):
            entities = Reply(self, self.reason)
            entities.program, entities.notes = self.program, self.notes
            return entities.lines()
        found = _listed(self.values, self.unit, self.texts, self.rows, self.columns)
        return [*found, f"Read as ({self.confidence:.0%}): {' | '.join(self.program)}", *self.notes]


def _listed(
    values: Sequence[float],
    unit: str | None,
    texts: Sequence[str],
    rows: Sequence[Sequence[Any]],
    columns: Sequence[str],
) -> list[str]:
    """The first few, with a table's columns aligned."""
    rows = rows or [[each] for each in texts or [show_value(value, unit) for value in values]]
    table = [[_cell(each) for each in row] for row in [*([columns] if columns else []), *rows[:SHOWN]]]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return lines + [f"... and {len(rows) - SHOWN:,} more (--json lists all)"] * (len(rows) > SHOWN)


def _cell(cell: float | str | None) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 10_000 else show_value(cell, None)
    return cut(show_cell(cell), 200)
