"""The paper's tables, and the numbers behind its figures. Cells are the mean ± the standard deviation over seeds."""

import statistics
from collections.abc import Iterable, Sequence

import polars as pl

from numkb.reports.experiments.grid import TITLES
from numkb.reports.experiments.results import GIVEN_DEV, Result
from numkb.reports.order import KEPT, by_size
from numkb.storage.manifest import Cell, Table
from numkb.storage.tables import QUESTION_SOURCES

GROUPS = ("all", "ordinal", "other")


def spread(numbers: Iterable[float | None]) -> str:
    known = [each for each in numbers if each is not None]
    if len(known) < 2:
        return f"{known[0]:.1f}" if known else "–"
    return f"{statistics.mean(known):.1f} ± {statistics.stdev(known):.1f}"


def by_variant(results: Sequence[Result]) -> dict[tuple[str, str], list[Result]]:
    """The seeds of each panel and label."""
    variants: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        variants.setdefault((result.trial.panel, result.trial.label), []).append(result)
    return variants


def hits(seeds: Sequence[Result], **which: str) -> list[float]:
    return [score for result in seeds for score in result.hits.filter(**which)["hits_at_1"]]


def sources(results: Sequence[Result]) -> list[str]:
    return [source for source in (GIVEN_DEV, *QUESTION_SOURCES) if hits(results[:1], source=source)]


def direct_score(result: Result) -> float | None:
    """How well the module that a trial of Figure 2 varies does at its own task."""
    if result.trial.panel.startswith("NumTransformer"):
        return result.count("pretrain-transformer", "test answer found %")
    return result.count("pretrain-gnn", KEPT["whole"])


def table1(results: Sequence[Result]) -> list[Table]:
    ordinal, covered, split = pl.col("ordinal"), 100 * pl.col("covered"), pl.col("split")
    table = (
        results[0]
        .sizes()
        .group_by(questions="source", maintain_order=True)
        .agg(
            *(
                pl.format("{} / {}", (split == name).sum(), (ordinal & (split == name)).sum()).alias(name)
                for name in ("train", "dev", "test")
            ),
            pl.col("nodes", "values").mean().round(1),
            covered.mean().round(1).alias("any answer %"),
            covered.filter(ordinal).mean().round(1).alias("if ordinal %"),
        )
    )
    title = "Table 1: questions (all / ordinal), mean subgraph size and coverage"
    return [Table(title=title, columns=table.columns, rows=table.rows())]


def table2(results: Sequence[Result]) -> list[Table]:
    cells = [(group, model) for group in GROUPS for model in ("reasoner", "plugin")]
    return [
        Table(
            title=f"Table 2: {_splits([source])} Hits@1 in %, {_described(results, source)}",
            columns=["reasoner", *(group if model == "reasoner" else f"{group} + Num" for group, model in cells)],
            rows=[
                [label, *(spread(hits(seeds, source=source, questions=group, model=model)) for group, model in cells)]
                for (_, label), seeds in by_variant(results).items()
            ],
        )
        for source in sources(results)
    ]


def table3(results: Sequence[Result]) -> list[Table]:
    variants, name = by_variant(results), results[0].trial.settings.reasoner.name
    rows = [(TITLES.get(name, name), next(iter(variants.values())), "reasoner")]
    rows += [(label, seeds, "plugin") for (_, label), seeds in variants.items()]
    cells = [(source, group) for source in sources(results) for group in GROUPS[:2]]
    return [
        Table(
            title=f"Table 3: {_splits(sources(results))} Hits@1 in % by what is attached, {_seeds(results)}",
            columns=["model", *map(", ".join, cells)],
            rows=[
                [label, *(spread(hits(seeds, source=source, questions=group, model=model)) for source, group in cells)]
                for label, seeds, model in rows
            ],
        )
    ]


def figure2(results: Sequence[Result]) -> list[Table]:
    rows: list[list[Cell]] = [
        [
            f"{panel}: {label}",
            spread(each.count("pretrain-gnn", KEPT["extremes"]) for each in seeds),
            spread(each.count("pretrain-gnn", KEPT["whole"]) for each in seeds),
            spread(each.count("pretrain-transformer", "test answer found %") for each in seeds),
            *(spread(hits(seeds, source=source, questions="ordinal", model="plugin")) for source in sources(results)),
        ]
        for (panel, label), seeds in by_variant(results).items()
    ]
    final = [f"ordinal Hits@1, {source}" for source in sources(results)]
    columns = ["variant", "extremes kept", "whole order kept", "NumTransformer right", *final]
    return [Table(title=f"Figure 2: layers and edge types, in %, {_seeds(results)}", columns=columns, rows=rows)]


def figure3(results: Sequence[Result]) -> list[Table]:
    rows: list[list[Cell]] = []
    for (_, label), seeds in by_variant(results).items():
        for band in zip(*(by_size(each.order()).rows() for each in seeds), strict=True):
            sizes, graphs, *shares = zip(*band, strict=True)
            rows.append([label, sizes[0], graphs[0], *map(spread, shares)])
    columns = ["model", *by_size(results[0].order()).columns]
    return [Table(title=f"Figure 3: order kept in unseen graphs, {_seeds(results)}", columns=columns, rows=rows)]


def label_curves(results: Sequence[Result]) -> dict[str, dict[int, list[float]]]:
    """For each model and each number of labels that it had, every seed's ordinal Hits@1 on the given questions."""
    curves: dict[str, dict[int, list[float]]] = {}
    for (_, label), seeds in by_variant(results).items():
        labels = int(seeds[0].count("train-reasoner", "ordinal labels") or 0)
        for name, model in [("the reasoner alone", "reasoner"), (f"modules {label}", "plugin")]:
            scores = hits(seeds, source=sources(results)[0], questions="ordinal", model=model)
            curves.setdefault(name, {})[labels] = scores
    return curves


def labels(results: Sequence[Result]) -> list[Table]:
    curves, source = label_curves(results), sources(results)[0]
    rows: list[list[Cell]] = []
    for count in next(iter(curves.values())):
        alone, scratch, pretrained = (curve[count] for curve in curves.values())
        gains = (after - before for before, after in zip(scratch, pretrained, strict=True))
        rows.append([count, *map(spread, (alone, scratch, pretrained, gains))])
    title = f"Ordinal {_splits([source])} Hits@1 in % by the number of labels, {_described(results, source)}"
    return [Table(title=title, columns=["ordinal labels", *curves, "pretraining adds"], rows=rows)]


def _splits(shown: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys("dev" if source == GIVEN_DEV else "test" for source in shown))


def _described(results: Sequence[Result], source: str) -> str:
    counts = dict(results[0].hits.filter(source=source, model="reasoner").select("questions", "count").rows())
    return f"{counts['all']:,} {source} questions ({counts.get('ordinal', 0):,} ordinal), {_seeds(results)}"


def _seeds(results: Sequence[Result]) -> str:
    count = len({result.trial.settings.seed for result in results})
    return "one seed" if count == 1 else f"{count} seeds"
