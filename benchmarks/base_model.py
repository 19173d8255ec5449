"""Scores the base model: python -m benchmarks.base_model SPIDER_FOLDER SPLIT WORK, or DUMP QUESTIONS.jsonl WORK"""

import json
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from numkb.answering.base_model.answerer import BaseModelAnswerer
from numkb.answering.base_model.parser import Parser
from numkb.answering.metrics import is_exact
from numkb.kb.relational.database import Database
from numkb.tasks.pretrain.base_model.corpus import WORDINGS, Kb, Translated, kbs_of, prepared, translated
from numkb.tasks.pretrain.base_model.training import removals


def outcomes(parser: Parser, kbs: list[Kb]) -> pl.DataFrame:
    """A question that has no other wording counts as reworded too, as in Spider-Syn."""
    rows = []
    for kb in kbs:
        answerer = BaseModelAnswerer(Database(kb.version), parser)
        for gold in kb.questions:
            for wording in WORDINGS:
                if text := gold.get(wording):
                    start = time.perf_counter()
                    reply = next(answerer.predict([text], [[]]))
                    row = {
                        "seconds": time.perf_counter() - start,
                        "answered": not reply["reason"],
                        "right": not reply["reason"] and is_exact(reply, gold),
                        "guessed": bool(reply["readings"]) and is_exact(reply["readings"][0], gold),
                        "confidence": reply["confidence"],
                    }
                rows.append(row | {"wording": wording, **{kind: bool(gold.get(kind)) for kind in ("core", "numeric")}})
    return pl.DataFrame(rows)


def refusals(parser: Parser, examples: list[Translated]) -> Iterator[bool]:
    """Each question is asked again of its KB less one property, or one text, that it names and needs."""
    rng = random.Random(0)
    for example in examples:
        if possible := removals(example):
            removal, database = rng.choice(possible), Database(example.reader.database.catalogue.version)
            texts = [text for mention in removal.mentions for text in mention.texts]
            gone = {kind: [c.property for c in removal.columns if (c.kind == "text") == kind] for kind in (True, False)}
            database.values = database.values.remove(pl.col("property").is_in(gone[False]))
            database.texts = database.texts.remove(pl.col("property").is_in(gone[True]) | pl.col("value").is_in(texts))
            database.entities = database.entities.with_columns(pl.col("name").replace(dict.fromkeys(texts, "0")))
            yield not BaseModelAnswerer(database, parser).ask(example.reading.question)


def main(data: Path, which: str, work: Path) -> None:
    if which.endswith(".jsonl"):
        kbs = [
            Kb(
                data.name,
                prepared(data, work / data.name),
                list(map(json.loads, Path(which).read_bytes().splitlines())),
            )
        ]
    else:
        kbs = list(kbs_of(data, which, work))
    both = outcomes(parser := Parser(), kbs)
    asked, reworded = (both.filter(wording=wording) for wording in WORDINGS)
    sets = {"all": asked, "numeric": asked.filter("numeric"), "core": asked.filter("core")}
    for name, rows in (sets | {"core, reworded": reworded.filter("core")}).items():
        if rows.height:
            right, answered, guessed = (rows[column].sum() / rows.height for column in ("right", "answered", "guessed"))
            precision = right / answered if answered else float("nan")
            print(f"{name} ({rows.height}): exact {right:.1%}, answered {answered:.1%}, right when it answers "
                  f"{precision:.1%}, best reading {guessed:.1%}")  # fmt: skip
    bins = asked.group_by((pl.col("confidence") * 10).floor()).agg(gap=(pl.col("confidence") - pl.col("guessed")).sum())
    print(f"calibration error, in ten bins: {bins['gap'].abs().sum() / asked.height:.3f}")
    for share in (0.25, 0.5, 0.75, 1):
        surest = asked.top_k(round(share * asked.height), by="confidence")
        print(f"best reading, of the surest {share:.0%}: {surest['guessed'].mean():.1%}")
    print(f"median time: {asked['seconds'].median() * 1000:.0f} ms")
    if not which.endswith(".jsonl"):
        refused = list(refusals(parser, [each[0] for each in translated(data, which, work) if each]))
        print(f"unanswerable ({len(refused)}): no answer {sum(refused) / len(refused):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
