"""Names such as `production`, each of which points at one model and remembers where it has been."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from numkb.storage.manifest import Record
from numkb.storage.records import read_record, write_record
from numkb.storage.store import Store

PRODUCTION = "production"


class Decision(BaseModel):
    model: str
    """`STEP@VERSION`."""
    reason: str
    against: str | None
    """The model that had the alias then."""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Alias(Record):
    moves: list[Decision] = Field(default_factory=list)
    """The last is where it points."""
    refusals: list[Decision] = Field(default_factory=list)

    @property
    def model(self) -> str | None:
        return self.moves[-1].model if self.moves else None

    def move(self, model: str, reason: str) -> None:
        self.moves.append(Decision(model=model, reason=reason, against=self.model))

    def refuse(self, model: str, reason: str) -> None:
        self.refusals.append(Decision(model=model, reason=reason, against=self.model))

    def refusal_of(self, model: str) -> Decision | None:
        return next(
            (each for each in reversed(self.refusals) if (each.model, each.against) == (model, self.model)), None
        )


def read_alias(store: Store, name: str) -> Alias:
    remedy = "Delete it, and point the alias at its model again with `numkb promote`."
    return read_record(store.backend, Alias, _file(name), remedy) or Alias()


def aliases(store: Store) -> dict[str, Alias]:
    names = (file.removesuffix(".json") for file in store.backend.names("aliases") if file.endswith(".json"))
    return {name: read_alias(store, name) for name in names}


@contextmanager
def changing(store: Store, name: str) -> Iterator[Alias]:
    """One process at a time changes an alias. What it leases meanwhile stays leased until the change is written."""
    with store.leasing(), store.backend.lock(f"alias-{name}"):
        alias = read_alias(store, name)
        before = alias.model_copy(deep=True)
        yield alias
        if alias != before and alias.moves:
            write_record(store.backend, _file(name), alias)
        elif alias != before:
            store.backend.remove(_file(name))


def _file(name: str) -> str:
    return f"aliases/{name}.json"
