"""The steps that run the default model's encoder. They take nearly all the time, so what follows takes seconds."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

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
from numkb.tasks.correlate.tables import SENTENCES, SENTENCES_FILE, sentences_of

FILE = "features.safetensors"
SHARD = 128


def extract(context: Context) -> Report:
    """For the sentences of this step's input, and those of `labels.tests` if it reads them."""
    files = [
        {"source": path.name, "split": "test", "text": str(each.marked), "label": each.label}
        for path in context.external.get("test_files", [])
        for each in read_labelled(path)
    ]
    listed = pl.DataFrame(pa.Table.from_pylist(files, SENTENCES))
    sentences = pl.concat([sentences_of(context, *context.inputs), listed])
    settings, source = context.settings.correlation, context.external["default_base"]
    reader = middle_layers(source, [settings.lowest, settings.highest], context.settings.runtime.device)
    return save(context, reader, sentences).model_copy(update={"details": {"encoder": asdict(source)}})


def readings(model: PairReader, texts: Iterable[str]) -> list[Reading]:
    return [model.read(each.text, each.first, each.second) for each in map(Marked.parse, texts)]


def features_of(model: PairReader, texts: Iterable[str], say: Callable[[str], None]) -> Tensor:
    return model.features_of(readings(model, texts), say)


def save(context: Context, model: PairReader, sentences: pl.DataFrame) -> Report:
    """An interrupted step goes on from its last finished shard."""
    read, parts = readings(model, sentences["text"]), [torch.empty(0)]
    order = np.argsort([len(each.ids) for each in read], kind="stable")
    for start in range(0, len(order), SHARD):
        context.progress(f"read {start:,} of {len(order):,} sentences", share=start / len(order))
        if not (shard := context.scratch / f"{start}.safetensors").exists():
            vectors = model.features_of(
                [read[row] for row in order[start : start + SHARD]], lambda _: context.progress()
            )
            save_file({"features": vectors}, draft := shard.with_suffix(".part"))
            draft.replace(shard)
        parts.append(load_file(shard)["features"])
    save_file({"features": torch.cat(parts)[order.argsort()]}, context.out / FILE)
    write_table(context.out / SENTENCES_FILE, sentences, SENTENCES)
    return Report(counts={"sentences": sentences.height, "width": model.backbone.width})


def cached(context: Context, *steps: str, where: pl.Expr) -> tuple[pl.DataFrame, Tensor]:
    """Some sentences of those among these steps that the run has, and their features."""
    sentences = sentences_of(context, *steps).with_row_index("row").filter(where)
    vectors = [load_file(context.inputs[step] / FILE)["features"] for step in steps if step in context.inputs]
    return sentences, torch.cat(vectors)[sentences["row"].to_list()]
