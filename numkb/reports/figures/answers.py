"""Questions with their answers by name: some of those given, and some that the models get wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from numkb.io.questions.gold import other_forms
from numkb.kb.catalogue import Catalogue
from numkb.reports.figures.section import Lineage, Section
from numkb.storage.manifest import Version
from numkb.storage.tables import scan_table
from numkb.text.formatting import cut, show_value
from numkb.text.markdown import plain

EXAMPLES = 6
NAMES = 3
"""The most answers named for one question."""
QUESTION, NAME = 160, 50
"""The most letters shown of each."""


def given_questions(version: Version, lineage: Lineage) -> Iterator[Section]:
    if not version.manifest.counts["given"]:
        return
    given = scan_table(version / "questions.parquet").filter(source="given")
    catalogue = Catalogue(lineage["normalise"])
    items = [
        _item(
            each["question"], Answer=_gold(catalogue, each["answers"], each["values"], bool(other_forms(each["extra"])))
        )
        for each in _varied(given).to_dicts()
    ]
    yield Section("Given examples", "\n".join(items))


def mistakes(version: Version, lineage: Lineage) -> Iterator[Section]:
    """Those of the last subgraph model, and of the planner. To give no answer where there is none is no mistake."""
    predictions = scan_table(version / "predictions.parquet")
    held = predictions.select("model", "split").unique().collect()
    split = "test" if "test" in held["split"] else "dev"
    last = {"plugin": "with the plug-in"} if "plugin" in held["model"] else {"reasoner": "of the reasoner"}
    said = pl.sum_horizontal(pl.col("answers", "values", "gold", "gold_values").list.len())
    is_wrong = ~pl.col("hit") & (said > 0)
    for model, whose in (last | {"planner": "of the planner"}).items():
        if model not in held["model"]:
            continue
        own = predictions.filter(model=model, split=split)
        wrong, total = own.select(is_wrong.sum(), pl.len()).collect().row(0)
        catalogue = Catalogue(lineage["normalise"])
        items = [_mistake(catalogue, each) for each in _varied(own.filter(is_wrong)).to_dicts()]
        note = f"It gets {wrong:,} of {total:,} {split} questions wrong" + (
            ", such as these:" if wrong > EXAMPLES else "."
        )
        yield Section(f"Wrong answers {whose}", "\n".join([note, "", *items]).strip())


def _mistake(catalogue: Catalogue, prediction: dict[str, Any]) -> str:
    """Of entities, only the first is judged."""
    by_value = prediction["values"] and not prediction["gold"]
    wrong = _listed(catalogue, [] if by_value else prediction["answers"][:1], prediction["values"])
    right = _gold(catalogue, prediction["gold"], prediction["gold_values"], prediction.get("answerable", False))
    return _item(prediction["question"], Wrong=wrong, Right=right)


def _item(question: str, **answers: str) -> str:
    """An item of a list, since the older UI does not wrap a table's cells."""
    said = " · ".join(f"**{name}:** {text}" for name, text in answers.items())
    return f"- “{plain(cut(question, QUESTION))}”\n  - {said}"


def _varied(questions: pl.LazyFrame) -> pl.DataFrame:
    """A few: the user's own before the others, and the kinds in turn."""
    turn = pl.int_range(pl.len()).over("source", "kind")
    few = questions.with_columns(turn=turn).filter(pl.col("turn") < EXAMPLES)
    return few.sort(pl.col("source") != "given", "turn", maintain_order=True).head(EXAMPLES).collect()


def _gold(catalogue: Catalogue, iris: Sequence[str] | None, values: Sequence[float] | None, is_given: bool) -> str:
    return "*given in another form*" if is_given and not (iris or values) else _listed(catalogue, iris, values)


def _listed(catalogue: Catalogue, iris: Sequence[str] | None, values: Sequence[float] | None) -> str:
    """The first few entities, or else the first few numbers, as Markdown."""
    if iris:
        shown, count = list(_names(catalogue, iris[:NAMES])), len(iris)
    elif values:
        shown, count = [show_value(value, None) for value in values[:NAMES]], len(values)
    else:
        return "*no answer*"
    return "; ".join(shown) + (f"; and {count - NAMES:,} more" if count > NAMES else "")


def _names(catalogue: Catalogue, iris: Sequence[str]) -> Iterator[str]:
    for iri, id_ in zip(iris, catalogue.ids(iris).tolist(), strict=True):
        yield plain(cut(catalogue.name(id_), NAME)) if id_ >= 0 else f"{plain(cut(iri, 2 * NAME))} (not in the KB)"
