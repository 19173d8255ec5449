"""The `correlation-kb` step: sentences from real entities' values, labelled by what the KB measures."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from random import Random
from typing import Any

import polars as pl

from numkb.config.correlation import KbLabelSettings
from numkb.correlation.marked import LABELS
from numkb.engine.context import Context
from numkb.reports import correlation_plots
from numkb.storage.manifest import Report, Table
from numkb.tasks.correlate.kb.measure import Attribute, Pair, pairs_in
from numkb.tasks.correlate.labels import census, fingerprint, split_groups
from numkb.tasks.correlate.tables import PAIRS, SENTENCES, SENTENCES_FILE, write_rows
from numkb.text.formatting import show_value
from numkb.text.inflection import with_article

HELD_OUT = 0.4
SHOWN = 40
LONGEST_NAME = 80
FRAMES = (
    "{name} is {a_type} with {a_first} of {x} and {a_second} of {y}.",
    "The {type} {name} has {a_first} of {x}, and its {second} is {y}.",
    "With {a_first} of {x}, the {type} {name} has {a_second} of {y}.",
    "The {first} of {name}, {a_type}, is {x}, while its {second} is {y}.",
    "{name}, {a_type} whose {first} is {x}, has {a_second} of {y}.",
    "For the {type} {name}, the {first} is given as {x} and the {second} as {y}.",
)
"""Each is as likely under every label, so none gives the label away."""


def label(context: Context) -> Report:
    settings, pairs = context.settings.kb_labels, []
    for pair in pairs_in(context.inputs.get("normalise") or context.external["stored_kb"], settings.least_entities):
        pairs.append(pair)
        context.progress(f"{len(pairs):,} pairs of attributes measured")
    chosen = _spread(pairs, settings)
    splits = split_groups([pair.group for pair in chosen], HELD_OUT)
    rows = [row | {"split": splits[pair.group]} for pair in chosen for row in _sentences(pair, settings)]
    sentences = write_rows(context.out / SENTENCES_FILE, rows, SENTENCES)
    measured = write_rows(context.out / "pairs.parquet", [_row(pair, settings, splits) for pair in pairs], PAIRS)
    if pairs:
        correlation_plots.save(
            correlation_plots.kb_pairs(measured, settings), context.out / "rank-correlation-and-slope.png"
        )
    shown = measured.sort("entities", descending=True, maintain_order=True).head(SHOWN).drop("reverse_slope")
    return Report(
        counts={"pairs measured": len(pairs), "pairs written about": len(chosen), "sentences": len(rows)},
        tables=[
            Table(
                title="Pairs of attributes, those with the most entities first",
                columns=[name.replace("_", " ") for name in shown.columns],
                rows=shown.with_columns(pl.col(pl.Float64).round(2)).rows(),
            ),
            census(sentences),
        ],
    )


def _spread(pairs: list[Pair], settings: KbLabelSettings) -> list[Pair]:
    """The labels take turns, since negative pairs are rare."""
    mixed = sorted(pairs, key=lambda pair: fingerprint(pair.type + pair.group))
    by_label = [[pair for pair in mixed if pair.label(settings) == each] for each in LABELS]
    return [pair for pair in chain.from_iterable(zip_longest(*by_label)) if pair][: settings.pairs]


def _row(pair: Pair, settings: KbLabelSettings, splits: dict[str, str]) -> dict[str, Any]:
    names, label = (each.name for each in pair.attributes), pair.label(settings)
    cells = [pair.type, *names, len(pair.names), pair.rank_correlation, *pair.slopes, label]
    return dict(zip(PAIRS.names, [*cells, label and splits.get(pair.group)], strict=True))


def _sentences(pair: Pair, settings: KbLabelSettings) -> Iterator[dict[str, Any]]:
    """The attributes take turns to come first."""
    rng = Random(pair.type + pair.group)
    for number, entity in enumerate(rng.sample(range(len(pair.names)), min(settings.sentences, len(pair.names)))):
        one, other = number % 2, 1 - number % 2
        nouns = {"type": pair.type, "first": pair.attributes[one].name, "second": pair.attributes[other].name}
        words = {key: _plain(word) for key, word in (nouns | {"name": pair.names[entity]}).items()}
        words |= {f"a_{key}": with_article(words[key]) for key in nouns}
        x, y = (_marked(pair.values[entity, each], pair.attributes[each]) for each in (one, other))
        text = rng.choice(FRAMES).format(x=x, y=y, **words)
        measured = {"label": pair.label(settings), "slope": pair.slopes[one]}
        yield {"source": "kb", "group": pair.group, "text": text, **measured}


def _plain(words: str | None) -> str:
    return " ".join((words or "").replace("*", " ").split())[:LONGEST_NAME]


def _marked(value: float, attribute: Attribute) -> str:
    number, _, unit = show_value(float(f"{value:.4g}") if value % 1 else value, attribute.unit).partition(" ")
    return f"**{number}** {_plain(unit)}".strip()
