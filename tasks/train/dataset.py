"""A stored run's questions as a torch dataset, and its pretrained modules around a reasoner of the user's own."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl
import torch

from numkb.answering.reasoner.examples import Example, load_examples
from numkb.answering.reasoner.features import Features
from numkb.config.settings import GnnSettings
from numkb.engine import checkpoints
from numkb.errors import NumkbError, suggest
from numkb.kb.embedder import Embedder
from numkb.models.batch import Batch, Labels
from numkb.models.plugin.base import Plugin
from numkb.models.plugin.candidates import CandidatePlugin
from numkb.models.plugin.hops import HopPlugin
from numkb.models.plugin.ranker import Ranker
from numkb.models.reasoners.base import Reasoner
from numkb.storage.lazy import picked
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.storage.tables import QUESTION_SOURCES
from numkb.tasks.train.labels import joined, labels_of


class Item(NamedTuple):
    example: Example
    labels: Labels


class Dataset(torch.utils.data.Dataset[Item]):
    """The questions of one split, each with its subgraph. Give `collate` to a `DataLoader` as its `collate_fn`.

    `version` is one of `subgraphs`, and the default is the last finished run's. `source` keeps only the `given` or
    the `generated` questions. With `names`, batches hold the vectors of the entities' names.
    """

    questions: pl.DataFrame
    """A row for each item, in order."""
    width: int
    """The length of the encoder's vectors."""
    relations: int
    """How many the KB has."""

    def __init__(
        self,
        store: str | Path = ".numkb",
        split: str = "train",
        *,
        version: str | None = None,
        source: str | None = None,
        names: bool = False,
    ) -> None:
        for what, value, choices in [("split", split, ("train", "dev", "test")), ("source", source, QUESTION_SOURCES)]:
            if value is not None and value not in choices:
                raise NumkbError(f"There is no {what} {value!r}. {suggest(str(value), choices)}")
        self._store = Store(store)
        chosen = self._store.get("subgraphs", version) if version else self._store.current("subgraphs")
        self._inputs = self._store.lineage(chosen)
        table, examples = load_examples(self._inputs)
        wanted = (pl.col("split") == split) & pl.col("source").is_in([source] if source else QUESTION_SOURCES)
        self.questions = table.with_row_index().filter(wanted)
        self._pretrained = _pretrained_for(self._store, self._inputs)
        gnn = self._pretrained.get("pretrain-gnn")
        embedder = Embedder.behind(self._inputs, self._store)
        digits = checkpoints.config_of(gnn)["digits"] if gnn else GnnSettings().digits
        features = Features(self._inputs, embedder, "names" if names else "relations", digits)
        self._batcher, self._examples = features(picked(examples, self.questions["index"].to_list()))
        self.questions = self.questions.drop("index")
        self.relations, self.width = features.schema.relations.shape
        self._labels = [
            labels_of(example, question)
            for example, question in zip(self._examples, self.questions.iter_rows(named=True), strict=True)
        ]

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> Item:
        return Item(self._examples[index], self._labels[index])

    def collate(self, items: Sequence[Item]) -> tuple[Batch, Labels]:
        return self._batcher([each.example for each in items]), joined([each.labels for each in items])


def attach(
    reasoner: Reasoner, dataset: Dataset, *, among_candidates: bool = True, each_hop: bool = False
) -> Plugin | HopPlugin:
    """The plug-in around this reasoner, with the frozen NumGNN and NumTransformer of the dataset's run.

    With `each_hop` it ranks after each hop of the reasoner's `walk`, using the modules if they were made for that.
    """
    if not isinstance(getattr(reasoner, "dim", None), int) or not isinstance(reasoner, Reasoner):
        raise NumkbError("The reasoner must subclass numkb.nn.Reasoner, and set `dim` to its embeddings' width.")
    if each_hop and not among_candidates:
        raise NumkbError("`each_hop` ranks among candidates, so it cannot be combined with among_candidates=False.")
    sizes = dataset.width, len(dataset._batcher.schema.attributes)
    device = next(reasoner.parameters(), torch.empty(0)).device
    if not (versions := dataset._pretrained):
        if each_hop:
            return HopPlugin(reasoner, *sizes).to(device)
        raise NumkbError(f"No run in {dataset._store.address} has pretrained on these questions. Finish `numkb run`.")
    modules = (checkpoints.load(versions[step], "cpu") for step in ("pretrain-gnn", "pretrain-transformer"))
    ranker = Ranker(*modules).requires_grad_(False)
    if each_hop:
        return HopPlugin(reasoner, *sizes, ranker if ranker.described else None).to(device)
    kind = CandidatePlugin if among_candidates else Plugin
    return kind(reasoner, ranker, *sizes).to(device)


def _pretrained_for(store: Store, inputs: dict[str, Version]) -> dict[str, Version]:
    """The lineage of the last run's NumTransformer that read these questions through this encoder."""
    for run in store.runs():
        same = run.versions.get("embed-questions") == inputs["embed-questions"].manifest.version
        if same and "pretrain-transformer" in run.versions:
            return store.lineage(store.get("pretrain-transformer", run.versions["pretrain-transformer"]))
    return {}
