"""The planner's test scores: python -m benchmarks.planner geoquery|freebase-small|mondial|dbpedia-2014 DATA

DATA is the folder of the public data sets. Everything is trained with default settings, once for each seed, and what
the store already holds is reused. Each line is a mean over the seeds, with each seed's figure behind it.
GeoQuery's template-disjoint split is run for seed 0 alone.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.wording.__main__ import main as write_gold
from numkb.answering.metrics import judge_either
from numkb.answering.planner.answerer import PlanningAnswerer
from numkb.answering.planner.trained import TrainedPlanner
from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.kb.embedder import Embedder
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import select

DUMPS = {
    "geoquery": "geoquery/kb.nt",
    "freebase-small": "freebase-small/kb.nt.gz",
    "mondial": "mondial/mondial-world.nt.gz",
    "dbpedia-2014": "dbpedia-2014",
}
SPLITS = ("train", "dev", "test")
Row = dict[str, Any]
Figures = Iterator[tuple[str, float]]


def lines_of(*paths: Path) -> list[Row]:
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]


def geoquery_folder(data: Path, folder: Path, by_template: bool) -> Path:
    """GeoQuery with its count and value questions, in its own splits or in the template-disjoint ones."""
    folder.mkdir(parents=True, exist_ok=True)
    own = {split: lines_of(*(data / f"geoquery/{split}{part}.jsonl" for part in ("", "_other"))) for split in SPLITS}
    for split in SPLITS:
        rows = (
            [row for each in own.values() for row in each if row["query_split"] == split] if by_template else own[split]
        )
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return folder


def scored(label: str, planner: TrainedPlanner, rows: list[Row], topics: bool = True) -> Figures:
    """Hits@1 by kind. Questions with no answer count for abstaining alone, as GeoQuery's own splits leave them out."""
    ids = planner.env.schema.catalogue.ids
    given = [[id_ for id_ in ids(row["topic_entities"]).tolist() if id_ >= 0 and topics] for row in rows]
    tallies = defaultdict[str, list[float]](list)
    for row, decision in zip(rows, planner.decisions([row["question"] for row in rows], given), strict=True):
        gold, values = ids(row.get("answers", [])).tolist(), row.get("values") or []
        if decision.abstains:
            tallies["abstentions that are right"].append(not gold and not values)
        if not gold and not values:
            tallies["unanswerable ones abstained on"].append(decision.abstains)
            continue
        hit, f1 = judge_either(decision.entities.tolist(), decision.values, gold, values)
        for kind in {"all", "with values" if values else "with entities", row["kind"], row.get("superlative_type")} - {
            None
        }:
            tallies[f"kind {kind}" if kind in (row["kind"], row.get("superlative_type")) else kind].append(hit)
        tallies["all, F1"].append(f1)
    yield from ((f"{label}: {name}", 100 * statistics.mean(hits)) for name, hits in sorted(tallies.items()))


def measured(name: str, data: Path, store: Store, seed: int) -> Figures:
    base = Settings(seed=seed).changed({"pull.dumps": [str(data / DUMPS[name])], "base_model.enabled": False})
    work = store.root / "cache" / "benchmark"

    def trained(step: str, questions: Path | None = None) -> TrainedPlanner:
        settings = base.changed({"questions.path": questions and str(questions)})
        version = store.get(step, run_steps(settings, store, select(until=step))[step].version)
        inputs = store.lineage(version)
        return TrainedPlanner.load(version, inputs, Embedder.behind(inputs, store, "cpu"))

    planner = trained("pretrain-planner")
    if name in ("mondial", "dbpedia-2014"):
        composed = read_table(planner.env.inputs["compose"] / "questions.parquet").filter(pl.col("split") == "test")
        yield from scored("composed", planner, test := composed.to_dicts())
    if name == "geoquery" and not seed:
        disjoint = geoquery_folder(data, work / "disjoint", by_template=True)
        yield from scored("template-disjoint", trained("train-planner", disjoint), lines_of(disjoint / "test.jsonl"))
    if name in ("geoquery", "freebase-small"):
        folder = geoquery_folder(data, work / "geoquery", by_template=False) if name == "geoquery" else data / name
        yield from scored("from the KB alone", planner, test := lines_of(folder / "test.jsonl"))
        planner = trained("train-planner", folder)
        yield from scored("with its questions", planner, test)
        yield from scored("with its questions, topics not given", planner, test, topics=False)
        yield from scored(
            "with its questions, no classifier", TrainedPlanner(planner.searcher.model, planner.env), test
        )
    if (worded := Path(__file__).with_name("wording") / f"{name}.jsonl").exists():
        if not (work / name / "test.jsonl").exists():
            write_gold(data / DUMPS[name], worded, work / name)
        yield from scored("model-written", planner, test := lines_of(work / name / "test.jsonl"))
        yield from scored("model-written, topics not given", planner, test, topics=False)
    yield (
        "median ms for `ask`, with evidence",
        latency(store, planner, [row["question"] for row in test[:: len(test) // 60]]),
    )


def latency(store: Store, planner: TrainedPlanner, questions: list[str]) -> float:
    """In a fresh model, after one question that loads the encoder. Only the words of composed questions are cached."""
    inputs = planner.env.inputs
    answerer = PlanningAnswerer(store, inputs.get("train-planner") or inputs["pretrain-planner"], "cpu")
    env = answerer._planner.env
    env.words.of(sorted(env.linker.ordinary))
    env.embedder.cached = lambda texts: env.embedder.encode(texts)[0]
    seconds = []
    for question in questions:
        start = time.perf_counter()
        answerer.ask(question)
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=DUMPS)
    parser.add_argument("data", type=Path)
    parser.add_argument("--store", default=".numkb")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    arguments = parser.parse_args()
    figures = defaultdict[str, list[float]](list)
    for seed in arguments.seeds:
        for label, figure in measured(arguments.name, arguments.data, Store(arguments.store), seed):
            figures[label].append(figure)
    for label, each in figures.items():
        print(f"{label}: {statistics.mean(each):.1f} ({', '.join(f'{figure:.1f}' for figure in each)})")


if __name__ == "__main__":
    main()
