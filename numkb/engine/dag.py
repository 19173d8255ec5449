"""A DAG of steps, and the part of it that one run covers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from numkb.config.settings import Settings
from numkb.engine.step import Step
from numkb.errors import NumkbError, suggest
from numkb.storage.store import Store


class Condition(NamedTuple):
    """Steps that a run has only under some settings."""

    steps: tuple[str, ...]
    holds: Callable[[Settings], bool]
    otherwise: str
    """Why a run lacks the steps."""


@dataclass(frozen=True)
class Dag:
    steps: Mapping[str, Step]
    """Each comes after all that it needs."""
    conditions: Sequence[Condition] = ()
    rewired: Callable[[Settings], Mapping[str, Step]] = lambda settings: {}
    """The steps whose inputs depend on the settings."""
    needless: Callable[[Settings, Store, Mapping[str, str]], Mapping[str, str]] = lambda settings, store, versions: {}
    """The steps that the versions made so far leave nothing to do, each with the reason."""
    implicit: frozenset[str] = frozenset()
    """Steps that are run wherever one needs them and has no version, since released programs do not name them."""

    def __getitem__(self, name: str) -> Step:
        if name not in self.steps:
            raise NumkbError(f"There is no step {name!r}. {suggest(name, self.steps)}")
        return self.steps[name]

    def left_out(self, settings: Settings) -> dict[str, str]:
        """The steps that these settings do not call for, each with the first reason."""
        unmet = [each for each in self.conditions if not each.holds(settings)]
        return {name: each.otherwise for each in reversed(unmet) for name in each.steps}

    def under(self, settings: Settings) -> dict[str, Step]:
        """The steps that these settings call for, each needing only others among them."""
        out = self.left_out(settings)
        return {
            name: replace(step, needs=tuple(need for need in step.needs if need not in out))
            for name, step in {**self.steps, **self.rewired(settings)}.items()
            if name not in out
        }

    def upstream(self, *names: str, under: Settings | None = None) -> set[str]:
        """These steps and all that they depend on, under these settings or under any."""
        found = {self[name].name for name in names}
        for step in reversed(list((self.under(under) if under else self.steps).values())):
            if step.name in found:
                found.update(step.needs)
        return found

    def direct_needs(self, step: Step, settings: Settings) -> tuple[str, ...]:
        """For drawing: those of its needs that no other of them depends on."""
        steps = self.under(settings)
        implied = self.upstream(*(name for need in step.needs for name in steps[need].needs), under=settings)
        return tuple(need for need in step.needs if need not in implied)

    def downstream(self, name: str) -> set[str]:
        """A step and all that depends on it."""
        return {other for other in self.steps if self[name].name in self.upstream(other)}

    def select(self, names: Collection[str], forced: Collection[str] = (), named: Sequence[str] = ()) -> "Selection":
        return Selection(self, tuple(name for name in self.steps if name in names), frozenset(forced), tuple(named))


@dataclass(frozen=True)
class Selection:
    """The steps that a run covers, and those among them that it reruns even if they are up to date."""

    dag: Dag
    steps: tuple[str, ...]
    forced: frozenset[str]
    named: tuple[str, ...] = ()
    """The steps that the user spoke of. It is an error if the settings leave one out."""
    only: str | None = None
    last: str | None = None
    """If it is given, the other steps are there for its sake."""

    def under(self, settings: Settings) -> "Selection":
        """The selection without the steps that these settings do not call for."""
        kept = self._without(self.dag.left_out(settings))
        needed = self.dag.upstream(self.last, *self.named, under=settings) if self.last else kept.steps
        return replace(kept, steps=tuple(name for name in kept.steps if name in needed))

    def with_implicit(self, settings: Settings, made: Collection[str]) -> "Selection":
        lacking = {need for step in self.wired(settings) for need in step.needs if need not in made} & self.dag.implicit
        return replace(self, steps=self.dag.select({*self.steps, *lacking}).steps)

    def after(self, settings: Settings, store: Store, versions: Mapping[str, str]) -> "Selection":
        """The selection without the steps that these versions leave nothing to do."""
        return self._without(self.dag.needless(settings, store, versions))

    def _without(self, out: Mapping[str, str]) -> "Selection":
        for name in self.named:
            if name in out:
                raise NumkbError(f"This run has no step {name}, because {out[name]}.")
        return replace(self, steps=tuple(name for name in self.steps if name not in out))

    def wired(self, settings: Settings) -> list[Step]:
        """Its steps, with the inputs that they have under these settings."""
        steps = self.dag.under(settings)
        return [steps[name] for name in self.under(settings).steps]
