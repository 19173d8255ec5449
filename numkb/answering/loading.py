"""Loads a stored model of any kind, ready to answer."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from numkb.answering.base import Answerer
from numkb.answering.base_model.folder import is_base_model
from numkb.answering.base_model.reading import Reader
from numkb.answering.corrections import FILE, Corrections, corrections_in, read_corrections
from numkb.errors import NumkbError
from numkb.kb.relational.database import Database
from numkb.storage.manifest import Version
from numkb.storage.store import Store


def answerer_of(store: Store, version: Version, device: str = "auto") -> Answerer:
    answerer = _of_its_kind(store, version, device)
    answerer.corrections = corrections_of(store, version)
    return answerer


def corrections_of(store: Store, model: Version) -> Corrections:
    """Those among the questions that it was trained on. An export has them in a file."""
    if store.label.model:
        return read_corrections(store.root / FILE)
    questions = store.lineage(model).get("questions")
    return corrections_in(questions) if questions else {}


def _of_its_kind(store: Store, version: Version, device: str) -> Answerer:
    if not version.manifest.step.endswith("planner"):
        from numkb.answering.reasoner.answerer import SubgraphAnswerer

        return SubgraphAnswerer(store, version, device)
    if not is_base_model(version):
        from numkb.answering.legacy_planner.answerer import PlanningAnswerer

        return PlanningAnswerer(store, version, device)
    if "index" not in (inputs := store.lineage(version)):
        raise NumkbError(
            f"{version} was made without the step index. Make it anew with `numkb run`, or use --model base."
        )
    folders = [inputs["pretrain-planner"].path, version.path]
    return base_answerer(inputs, list(dict.fromkeys(folders)), version.manifest.version, device)


def base_answerer(kb: Mapping[str, Version], folders: Sequence[Path], version: str, device: str = "auto") -> Answerer:
    """The KB is read while torch is imported."""
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(lambda: Reader(Database(kb)))
        from numkb.answering.base_model.answerer import BaseModelAnswerer
        from numkb.answering.base_model.parser import Parser
        from numkb.answering.base_model.relation_classifier import RelationClassifier
        from numkb.answering.base_model.weights import load

        parser = Parser(*load(*folders), device)
        parser.classifier, reader = RelationClassifier.load(folders[-1]), reading.result()
        reader.cutoffs.learnt |= parser.config.cutoffs
        return BaseModelAnswerer(reader, parser, version)
