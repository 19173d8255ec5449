"""The `correlation-report` step: the paper's table (its Figure 2) and its two plots."""

import polars as pl

from numkb.correlation.scores import f1_scores, macro_f1, majority, numbered
from numkb.correlation.step_names import UNSUPERVISED, WIKIPEDIA
from numkb.engine.context import Context
from numkb.reports import correlation_plots
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table
from numkb.tasks.correlate.dag import SWEEPS
from numkb.tasks.correlate.paper import sweep
from numkb.tasks.correlate.tables import TRIALS, TRIALS_FILE, write_rows


def report(context: Context) -> Report:
    versions = [context.inputs[step] for step in (*SWEEPS, UNSUPERVISED) if step in context.inputs]
    rows = [row for version in versions for row in read_table(version / TRIALS_FILE).to_dicts()]
    rows.sort(key=lambda row: (row["method"] != sweep.PROBING, row["method"] != sweep.WITH_KB))
    dev, test = (numbered(sweep.scored_on(context, split)["label"]) for split in ("dev", "test"))
    baseline = f1_scores(test, majority(test)) | {"dev": macro_f1(dev, majority(dev))}
    rows.append({"method": "majority", "model": "", "percent": 0, "sentences": 0, "seed": 0, **baseline})
    trials = write_rows(context.out / TRIALS_FILE, rows, TRIALS)
    for method in (sweep.PROBING, sweep.FINETUNING):
        if (own := trials.filter(method=method)).height:
            figure = correlation_plots.few_shot(own, method.capitalize(), baseline["macro"])
            correlation_plots.save(figure, context.out / f"{method.replace(' ', '-')}.png")
    largest = trials.filter(pl.col("percent") == pl.max("percent").over("method"))
    where = "Wikipedia sentences, model-labelled" if WIKIPEDIA in context.inputs else "held-out sentences"
    return Report(
        counts={"dev sentences": len(dev), "test sentences": len(test)},
        tables=[sweep.summary(largest, f"Test F1 on {where}, in %. The labels are not the paper's")],
    )
