"""When an alias moves: by itself to a model that is no worse, or by hand."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from numkb.errors import NumkbError
from numkb.registry.names import check_alias_name, model_version, version_named
from numkb.storage.aliases import Alias, changing
from numkb.storage.lineage import MODELS, best_model
from numkb.storage.manifest import Version
from numkb.storage.store import Store


def promote_if_no_worse(store: Store, name: str, versions: Mapping[str, str], started: datetime | None = None) -> str:
    """Offer the alias to the best model of a run that reached `evaluate`. Returns what came of it.

    A refusal is remembered, so that a run with nothing to do loads no model.
    """
    model = best_model(store, versions)
    with changing(store, check_alias_name(name)) as alias:
        if alias.model is None:
            alias.move(str(model), "it is the first model")
        elif alias.model == str(model) or alias.refusal_of(str(model)):
            return standing(name, alias, model)
        else:
            try:
                wins, reason = _challenge(store, alias, versions, started)
            except NumkbError as error:
                return f"{name} stays at {alias.model}, which could not be compared with {model}. {error}"
            if not wins:
                alias.refuse(str(model), reason)
                return standing(name, alias, model)
            alias.move(str(model), reason)
        return f"{name} moved to {model}: {alias.moves[-1].reason}."


def standing(name: str, alias: Alias, model: Version) -> str:
    """Where an alias points, after it has been offered to a model."""
    if alias.model == str(model):
        return f"{name} is {model}."
    if refusal := alias.refusal_of(str(model)):
        return f"{name} stays at {alias.model}, and does not move to {model}: {refusal.reason}."
    return f"{name} stays at {alias.model}, which could not be compared with {model}."


def _challenge(store: Store, alias: Alias, versions: Mapping[str, str], started: datetime | None) -> tuple[bool, str]:
    """A tie goes to a new model, but not to one that has had the alias, or two could swap it for ever."""
    from numkb.registry.comparison import compare

    model, holder = best_model(store, versions), version_named(store, alias.moves[-1].model)
    pulled = store.lineage(holder)["pull"].manifest
    if started and pulled.created > started and pulled.version != versions["pull"]:
        return False, "a newer dump was pulled while it was being made"
    lead, reason = compare(store, versions, MODELS[model.manifest.step], holder)
    return lead >= any(each.model == str(model) for each in alias.moves), reason


def promote(store: Store, name: str, model: Version) -> str:
    with changing(store, check_alias_name(name)) as alias:
        if (before := alias.model) == str(model):
            return f"{name} is {model} already."
        _hold(store, model)
        alias.move(str(model), "it was promoted by hand")
        _overrule(store, alias, before)
    return f"{name} moved {f'from {before} ' if before else ''}to {model}."


def roll_back(store: Store, name: str) -> str:
    with changing(store, check_alias_name(name)) as alias:
        if len(alias.moves) < 2:
            raise NumkbError(f"{name} has pointed at no earlier model. `numkb promote VERSION` moves it to any.")
        before = alias.moves.pop().model
        _hold(store, version_named(store, alias.moves[-1].model))
        _overrule(store, alias, before)
    return f"{name} moved back from {before} to {alias.model}."


def drop(store: Store, name: str) -> str:
    with changing(store, check_alias_name(name)) as alias:
        if (before := alias.model) is None:
            raise NumkbError(f"{store.address} has no alias {name}.")
        alias.moves.clear()
    return f"{name} is removed. It pointed at {before}."


def _hold(store: Store, model: Version) -> None:
    """Lease it, and then make sure that `gc` did not come first."""
    with store.leasing() as lease:
        lease.add([model.manifest.key])
    store.lineage(version_named(store, str(model)))


def _overrule(store: Store, alias: Alias, displaced: str | None) -> None:
    """A run that makes nothing new must not undo a person's choice."""
    passed_over = {displaced}
    with suppress(NumkbError):
        passed_over.add(str(model_version(store)))
    for model in sorted(filter(None, passed_over - {alias.model})):
        alias.refuse(model, "the alias was set by hand")
