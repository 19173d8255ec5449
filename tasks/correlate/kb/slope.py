"""The `fit-slope` step: the paper's future work. Ridge regression on the model's features predicts a slope."""

import polars as pl
import torch
from safetensors.torch import save_file
from torch import Tensor

from numkb.correlation.model import SLOPE_FILE, means_of, predicted
from numkb.correlation.step_names import KB_FEATURES
from numkb.engine.context import Context
from numkb.storage.manifest import Cell, Report, Table
from numkb.tasks.correlate.features import cached
from numkb.tasks.correlate.labels import SPLITS

LEAST_PAIRS = 3
PENALTIES = [10.0**power for power in range(1, 6)]


def ridge(features: Tensor, targets: Tensor, penalty: float) -> dict[str, Tensor]:
    """Least squares on standardised features Z, in the dual, which suits few rows: w = Zᵀ(ZZᵀ + λI)⁻¹(y − ȳ)."""
    mean, spread = features.mean(0), features.std(0).clamp(min=1e-6)
    z = ((features - mean) / spread).double()
    dual = torch.linalg.solve(z @ z.T + penalty * torch.eye(len(z)), (targets - targets.mean()).double())
    weights = (z.T @ dual).float() / spread
    return {"weights": weights, "bias": targets.mean() - mean @ weights}


def fit_slope(context: Context) -> Report:
    features, y, counts = {}, {}, dict[str, float]()
    for split in SPLITS:
        wanted = (pl.col("split") == split) & pl.col("slope").is_not_null()
        own, features[split] = cached(context, KB_FEATURES, where=wanted)
        y[split] = torch.tensor(own["slope"].to_list())
        counts[f"pairs with a slope, {split}"] = own["group"].n_unique()
    if min(counts.values()) < LEAST_PAIRS:
        context.progress(f"no slope is learnt, since the KB gives fewer than {LEAST_PAIRS} pairs a split", True)
        return Report(counts=counts)
    x = {split: means_of(each) for split, each in features.items()}

    def error(guess: Tensor, split: str) -> float:
        return (guess - y[split]).abs().mean().item()

    lines = (ridge(x["train"], y["train"], penalty) for penalty in PENALTIES)
    line = min(lines, key=lambda line: error(predicted(line, x["dev"]), "dev"))
    errors = {
        split: (error(predicted(line, x[split]), split), error(y["train"].median(), split)) for split in SPLITS[1:]
    }
    if errors["dev"][0] < errors["dev"][1]:
        save_file(line, context.out / SLOPE_FILE)
    rows: list[list[Cell]] = [
        [split, len(y[split]), *(round(each, 3) for each in pair)] for split, pair in errors.items()
    ]
    columns = ["split", "sentences", "model", "constant guess"]
    return Report(counts=counts, tables=[Table(title="Mean absolute error of the slope", columns=columns, rows=rows)])
