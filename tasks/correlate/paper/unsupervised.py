"""The `probe-unsupervised` step: section 3.2.

The first number is masked. The second takes N values from half to twice its own, GeMM predicts the first for each,
and a line is fitted. With R² under τ the pair is neutral, and otherwise the slope's sign decides. The paper gives
neither N nor τ: τ is chosen on dev. The unit is held fixed over the N values, or the prediction would jump between
units. Where R² is undefined, or the second number cannot be read, the pair is neutral.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from numkb.correlation.marked import LABELS, Marked
from numkb.correlation.scores import f1_scores, macro_f1, numbered
from numkb.engine.checkpoints import config_of
from numkb.engine.context import Context
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report
from numkb.tasks.correlate.paper import sweep
from numkb.tasks.correlate.pretraining import gemm
from numkb.tasks.correlate.pretraining.text import masked
from numkb.text.prose import Phrase, quantity_phrases

METHOD = "unsupervised"
FACTORS = (0.5, 2.0)


def probe(context: Context) -> Report:
    version, most = context.inputs["pretrain-gemm"], context.settings.unsupervised.sentences
    model, units = gemm.load(version, context.settings.runtime.device)
    factors = np.linspace(*FACTORS, context.settings.unsupervised.values)

    def correlations(sentences: pl.DataFrame) -> Array:
        varied = [variants(Marked.parse(text), factors) for text in sentences["text"]]
        ids = [model.backbone.tokens(text).ids[: gemm.MAX_TOKENS] for texts, _ in varied for text in texts]
        best, logs = (each.unflatten(0, (len(varied), -1)) for each in gemm.predict(model, ids, context.progress))
        held = [units.index(unit) if unit in units else int(best[row, 0]) for row, (_, unit) in enumerate(varied)]
        changed = [len(set(texts)) > 1 for texts, _ in varied]
        return np.where(changed, pearson(factors, logs[range(len(held)), :, held].double().exp().numpy()), 0)

    dev, test = (sweep.scored_on(context, split, most) for split in ("dev", "test"))
    found, gold = correlations(dev), numbered(dev["label"])
    tau = best_threshold(found, gold)
    scores = f1_scores(numbered(test["label"]), classified(correlations(test), tau))
    trial = {"method": METHOD, "model": config_of(version)["title"], "percent": 0, "sentences": 0, "seed": 0}
    report = sweep.finish(context, [trial | {"dev": macro_f1(gold, classified(found, tau))} | scores])
    counts = {"dev sentences": dev.height, "test sentences": test.height, "threshold": round(tau, 4)}
    return report.model_copy(update={"counts": counts})


def variants(marked: Marked, factors: Array) -> tuple[list[str], str | None]:
    """The sentence with its first number masked and its second scaled by each factor; and the first one's unit."""
    text, (start, stop) = marked.text, marked.second
    around = (
        each for each in quantity_phrases(text) if each.span[0] < marked.first[1] and marked.first[0] < each.span[1]
    )
    first = next(around, Phrase(marked.first, 0, marked.first))
    if first.extent[1] > start:  # The two ends of a range, or a value and its restatement.
        first = replace(first, extent=marked.first, unit=None)
    second = next(iter(quantity_phrases(text[start:stop])), None)
    shown = [f"{float(f'{second.value * each:.3g}'):,.12g}" if second else text[start:stop] for each in factors]
    return [masked(text[:start] + number + text[stop:], first) for number in shown], first.unit


def pearson(x: Array, rows: Array) -> Array:
    """Each row's correlation with x. Its square is the fitted line's R², and its sign is the slope's."""
    x, rows = x - x.mean(), rows - rows.mean(1, keepdims=True)
    found: Array = rows @ x / np.maximum(np.linalg.norm(rows, axis=1) * np.linalg.norm(x), np.finfo(float).tiny)
    return found


def classified(correlations: Array, tau: float) -> Array:
    """`LABELS` are in the order of their signs."""
    signs: Array = np.sign(correlations).astype(np.int64) * (correlations**2 >= tau)
    return LABELS.index("neutral") + signs


def best_threshold(correlations: Array, gold: Array) -> float:
    return float(max(np.unique([*correlations**2, 1]), key=lambda tau: macro_f1(gold, classified(correlations, tau))))
