"""Writes the questions of WebQSP (Yih et al. 2016) whose gold path reaches an answer in FB15k-237."""

from pathlib import Path

import polars as pl

from numkb.download.parts import WEBQSP_PARTS
from numkb.io.rdf import FREEBASE
from numkb.storage.files import read_json
from numkb.tasks.prepare.pull.benchmarks import FB_REVERSES
from numkb.tasks.prepare.pull.benchmarks.files import Paths, Row, reading, write_rows
from numkb.tasks.prepare.pull.benchmarks.freebase_kb import entities_of, read_links, read_table

DEV_EVERY = 10


def write_questions(paths: Paths, folder: Path) -> None:
    """WebQSP has no dev file, so every tenth training question that is kept goes there."""
    links = read_links(paths)
    known = set(entities_of(links)["subject"])
    both_ways = pl.concat([links, _reversed(links, paths[FB_REVERSES.name])])
    kept = {}
    for split, part in WEBQSP_PARTS.items():
        with reading(path := paths[part.name]):
            kept[split] = _answerable(read_json(path)["Questions"], both_ways, known)
    kept["dev"] = kept["train"][::DEV_EVERY]
    del kept["train"][::DEV_EVERY]
    write_rows(folder, kept)


def _reversed(links: pl.DataFrame, path: Path) -> pl.DataFrame:
    """FB15k-237 keeps only one of a property and its reverse, and a gold path may use the other."""
    pairs = read_table(path, "one", "other")
    reverse = dict(pairs.rows()) | dict(pairs.select("other", "one").rows())
    chains = {name: name.split("..") for name in links["predicate"].unique()}
    backwards = {
        name: "..".join(reverse[step] for step in reversed(chain))
        for name, chain in chains.items()
        if reverse.keys() >= set(chain)
    }
    predicate = pl.col("predicate").replace_strict(backwards, default=None, return_dtype=pl.String)
    return links.select(subject="object", predicate=predicate, object="subject").drop_nulls()


def _answerable(questions: list[Row], links: pl.DataFrame, known: set[str]) -> list[Row]:
    """Answers are united over the parses, and cut to those in the KB. The topic is that of the first path to one."""
    answers = [
        sorted(known & {answer["AnswerArgument"] for parse in each["Parses"] for answer in parse["Answers"]})
        for each in questions
    ]
    gold = [
        (number, parse["TopicEntityMid"], "..".join(parse["InferentialChain"] or []), answer)
        for number, each in enumerate(questions)
        for parse in each["Parses"]
        for answer in answers[number]
    ]
    wanted = pl.DataFrame(gold, {"number": pl.Int64, **links.schema}, orient="row")
    reached = wanted.join(links, on=links.columns, how="semi", maintain_order="left")
    return [
        {
            "id": questions[number]["QuestionId"],
            "question": questions[number]["RawQuestion"],
            "topic_entities": [FREEBASE + topic],
            "answers": [FREEBASE + answer for answer in answers[number]],
            "kind": "superlative" if any(parse["Order"] for parse in questions[number]["Parses"]) else "plain",
        }
        for number, topic in reached.group_by("number", maintain_order=True).agg(pl.first("subject")).rows()
    ]
