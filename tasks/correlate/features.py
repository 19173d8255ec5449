"""The steps that run the default model's encoder. They take nearly all the time, so what follows is quick."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from numkb.correlation.marked import Marked, read_labelled
from numkb.correlation.model import middle_layers
from numkb.engine.context import Context
from numkb.models.correlation.pairs import PairReader, Reading
from numkb.storage.manifest import Report
from numkb.storage.tables import write_table
from numkb.tasks.correlate.labels import GIVEN
from numkb.tasks.correlate.tables import SENTENCES, SENTENCES_FILE, sentences_of

FILE = "features.safetensors"
SHARD = 128


def extract(context: Context, *splits: str) -> Report:
    """For these splits of this step's input, or for all; and for `labels.tests` if it reads them."""
    files = [
        {"source": path.name, "split": "test", "text": str(each.marked), "label": each.label}
        for path in context.external.get("test_files", [])
        for each in read_labelled(path)
    ]
    listed = pl.DataFrame(pa.Table.from_pylist(files, SENTENCES))
    sentences = pl.concat([sentences_of(context, *context.inputs), listed])
    if splits:
        sentences = sentences.filter(pl.col("split").is_in(splits))
    if context.external.get("shipped_head"):  # It has learnt from the starter set's training split.
        sentences = sentences.filter((pl.col("split") != "train") | (pl.col("source") == GIVEN))
    settings, source = context.settings.correlation, context.external["default_base"]
    reader = middle_layers(source, [settings.lowest, settings.highest], context.settings.runtime.device)
    return save(context, reader, sentences).model_copy(update={"details": {"encoder": asdict(source)}})


def readings(model: PairReader, texts: Iterable[str]) -> list[Reading]:
    return [model.read(each.text, each.first, each.second) for each in map(Marked.parse, texts)]


def save(context: Context, model: PairReader, sentences: pl.DataFrame) -> Report:
    """An interrupted step goes on from its last finished shard."""
    read, found = readings(model, sentences["text"]), list[Tensor]()
    order = np.argsort([len(each.ids) for each in read], kind="stable")
    for start in range(0, len(order), SHARD):
        context.progress(f"read {start:,} of {len(order):,} sentences", share=start / len(order))
        if not (shard := context.scratch / f"{start}.safetensors").exists():
            chosen = [read[row] for row in order[start : start + SHARD]]
            _write(draft := shard.with_suffix(".part"), model.features_of(chosen, lambda _: context.progress()))
            draft.replace(shard)
        found += _read(shard)
    _write(context.out / FILE, [found[place] for place in order.argsort()])
    write_table(context.out / SENTENCES_FILE, sentences, SENTENCES)
    return Report(counts={"sentences": sentences.height, "width": model.backbone.width})


def cached(context: Context, *steps: str, where: pl.Expr) -> tuple[pl.DataFrame, list[Tensor]]:
    """Some sentences of those among these steps that the run has, and the rows of features of each."""
    sentences = sentences_of(context, *steps).with_row_index("row").filter(where)
    found = [each for step in steps if step in context.inputs for each in _read(context.inputs[step] / FILE)]
    return sentences, [found[row] for row in sentences["row"]]


def _write(path: Path, features: Sequence[Tensor]) -> None:
    rows = [torch.atleast_2d(each) for each in features]
    lengths = torch.tensor(list(map(len, rows)), dtype=torch.int64)
    save_file({"features": torch.cat(rows or [torch.empty(0)]), "lengths": lengths}, path)


def _read(path: Path) -> Sequence[Tensor]:
    stored = load_file(path)
    return torch.split(stored["features"], stored["lengths"].tolist())
