"""Sets a new model against the one that holds an alias, on the new run's dev questions."""

from collections.abc import Iterator, Mapping

import polars as pl

from numkb.answering.loading import answerer_of
from numkb.answering.metrics import judge_either
from numkb.engine.context import Progress
from numkb.kb.catalogue import Catalogue
from numkb.storage.lineage import MODELS, evaluation_of
from numkb.storage.manifest import Version
from numkb.storage.store import Store
from numkb.storage.tables import parts, read_table, scan_table

KEY = ["source", "split", "id"]
SAMPLE = 2000
LEAST_SHARED = 0.5
"""A KB is a version of another if it has this share of the other's entities, and of its predicates."""


def compare(store: Store, versions: Mapping[str, str], model: str, holder: Version) -> tuple[int, str]:
    """The run's lead in right answers, over all questions or the given ones, and why. Below zero, it is worse."""
    run = {step: store.get(step, id_) for step, id_ in versions.items()}
    shared = _shared(Catalogue(store.lineage(holder)["normalise"]), Catalogue(run["normalise"]))
    if min(shared) < LEAST_SHARED:
        return -1, "it is of another KB, with {:.0%} of the entities and {:.0%} of the predicates".format(*shared)
    questions = _dev_questions(run, model)
    if questions.is_empty():
        return -1, "there are no dev questions to compare them on"
    questions = _with_holders_hits(store, run, model, holder, questions)
    given = questions.filter(source="given")
    sets = {"dev questions": questions} | ({"given ones": given} if 0 < given.height < questions.height else {})
    tallies = {what: (int(each["hit"].sum()), int(each["held"].sum()), each.height) for what, each in sets.items()}
    told = (f"{new:,} of {count:,} {what} right, against {old:,}" for what, (new, old, count) in tallies.items())
    leads = [new - old for new, old, _ in tallies.values()]
    return min(leads) if min(leads) < 0 else max(leads), f"it gets {'; and '.join(told)}"


def _with_holders_hits(
    store: Store, run: Mapping[str, Version], model: str, holder: Version, questions: pl.DataFrame
) -> pl.DataFrame:
    """From the holder's own evaluation if that had these questions, or else by asking it."""
    if evaluation := evaluation_of(store, holder):
        theirs, steps = store.lineage(evaluation), {"normalise", "questions", "compose"} & set(run)
        if all(step in theirs and theirs[step].manifest.digest == run[step].manifest.digest for step in steps):
            scored = read_table(evaluation / "predictions.parquet").filter(model=MODELS[holder.manifest.step])
            known = questions.join(scored.select(*KEY, held="hit"), on=KEY)
            if known.height == questions.height:
                return known
    if run["subgraphs"].manifest.settings.get("ready_subgraphs"):  # The holder cannot have them, so neither may.
        own = next(run[step] for step, name in MODELS.items() if name == model)
        questions = questions.with_columns(hit=pl.Series(list(_hits(store, own, questions))))
    return questions.with_columns(held=pl.Series(list(_hits(store, holder, questions))))


def _shared(old: Catalogue, new: Catalogue) -> tuple[float, float]:
    """Entities are stored in the order of a hash, so the first ones are a fair sample."""
    entities = scan_table(parts(old.version / "entities")[0]).filter(~pl.col("iri").str.starts_with("_:"))
    iris = entities.head(SAMPLE).select("iri").collect()["iri"].to_list()
    before, after = ({*each.relations["iri"], *each.attributes["iri"]} for each in (old, new))
    return float((new.ids(iris) >= 0).mean()) if iris else 1.0, len(before & after) / len(before)


def _dev_questions(run: Mapping[str, Version], model: str) -> pl.DataFrame:
    """Each with whether the run's model got it right."""
    scored = read_table(run["evaluate"] / "predictions.parquet").filter(split="dev", model=model)
    asked = pl.concat(
        read_table(run[step] / "questions.parquet", [*KEY, "topic_entities"])
        for step in ("questions", "compose")
        if step in run
    )
    answerable = pl.col("gold").list.len() + pl.col("gold_values").list.len() > 0
    return scored.filter(answerable).join(asked, on=KEY, maintain_order="left")


def _hits(store: Store, version: Version, questions: pl.DataFrame) -> Iterator[bool]:
    answerer, progress = answerer_of(store, version), Progress("promotion")
    ids = answerer.catalogue.ids
    topics = [[id_ for id_ in ids(iris).tolist() if id_ >= 0] for iris in questions["topic_entities"].to_list()]
    predictions = answerer.predict(questions["question"].to_list(), topics)
    for done, (row, known, found) in enumerate(zip(questions.iter_rows(named=True), topics, predictions, strict=True)):
        progress(
            f"{version} has answered {done:,} of {questions.height:,} dev questions", share=done / questions.height
        )
        first, gold = ids(found["answers"][:1]).tolist(), ids(row["gold"]).tolist()
        lost = bool(row["topic_entities"]) and not known
        yield not lost and judge_either(first, found.get("values", []), gold, row["gold_values"])[0]
