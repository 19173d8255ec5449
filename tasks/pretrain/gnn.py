"""The `pretrain-gnn` step: line 3 of Algorithm 1, and a measure of the order that the embeddings keep."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from torch import Tensor

from numkb.config.settings import Settings
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.models.device import device_of
from numkb.models.number_batches import SCORING_BATCH, Drawn, gaps_of, order_loss
from numkb.models.numgnn import NumGNN
from numkb.models.order import fit_line, order_kept
from numkb.models.prefetch import moved, on_device
from numkb.models.trainer import Objective, fit
from numkb.reports.order import KEPT, by_size
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import ORDER, write_table
from numkb.tasks.pretrain.value_graphs import ValueGraphs


def gnn_config(settings: Settings, width: int) -> checkpoints.Config:
    arguments = settings.gnn.model_dump(include={"dim", "layers", "edges", "position"})
    return {"model": "numgnn", "arguments": arguments | {"width": width}, "digits": settings.gnn.digits}


def pretrain_gnn(context: Context) -> Report:
    settings, graphs = context.settings.gnn, ValueGraphs(context, "number-graphs")
    config = gnn_config(context.settings, graphs.vectors.shape[1])
    gnn: NumGNN = checkpoints.build(config, context.settings.seed, context.settings.runtime.device)
    training, device = np.array(graphs.of("train")), device_of(gnn)

    def collate(numbers: Array, rng: np.random.Generator) -> Drawn:
        return graphs.drawn(training[numbers].tolist(), (len(numbers) + 1) // 2, rng)

    @torch.no_grad()
    def accuracy(split: str) -> float:
        found = gaps_of(gnn, moved(graphs.drawn(graphs.of(split), SCORING_BATCH, np.random.default_rng(0)), device))
        return int((found > 0).sum()) / max(1, len(found))

    objective = Objective(
        len(training),
        collate,
        lambda drawn: order_loss(gnn, drawn, settings.margin, neighbours=settings.position),
        lambda: accuracy("dev"),
    )
    history = fit(gnn, objective, settings, checkpoints.session_of(context))
    order = _order(gnn, graphs)
    write_table(context.out / "order.parquet", order, ORDER)
    bands = by_size(order)
    counts = {"test triplets in order %": round(100 * accuracy("test"), 1)}
    report = checkpoints.save(context, gnn, config, history, counts | {name: bands[name][0] for name in KEPT.values()})
    table = Table(title="Order kept on a line, in unseen graphs", columns=bands.columns, rows=bands.rows())
    return report.model_copy(update={"tables": [*report.tables, table]})


@torch.no_grad()
def _order(gnn: NumGNN, graphs: ValueGraphs) -> pl.DataFrame:
    """Each test graph's embeddings on a line that is fitted to the training graphs."""

    def embedded(split: str) -> Iterator[tuple[Tensor, Tensor]]:
        batches = on_device(map(graphs.padded, graphs.by_size(graphs.of(split))), device_of(gnn))
        return ((padded.through(gnn).cpu(), padded.mask.cpu()) for padded in batches)

    line, parts = fit_line(embedded("train")), []
    for indices, (values, mask) in zip(graphs.by_size(graphs.of("test")), embedded("test"), strict=True):
        scores = values @ line
        columns = {name: kept.numpy() for name, kept in zip(KEPT, order_kept(scores, mask), strict=True)}
        lines = pl.lit(pl.Series("scores", scores.numpy())).arr.to_list().list.head(pl.col("values").list.len())
        parts.append(graphs.table[indices].with_columns(lines, **columns))
    return pl.concat(parts)
