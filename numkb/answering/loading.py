"""Loads a stored model of any kind, ready to answer."""

from numkb.answering.base import Answerer
from numkb.storage.manifest import Version
from numkb.storage.store import Store


def answerer_of(store: Store, version: Version, device: str = "auto") -> Answerer:
    from numkb.answering.planner.answerer import PlanningAnswerer
    from numkb.answering.reasoner.answerer import SubgraphAnswerer

    return (PlanningAnswerer if version.manifest.step.endswith("planner") else SubgraphAnswerer)(store, version, device)
