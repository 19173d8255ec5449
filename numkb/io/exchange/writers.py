"""One function for each layout. It writes all that the code base reads, and returns notes for the user."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from numkb.io.exchange.contents import Contents, Item, distinct_labels, short
from numkb.io.exchange.files import OWN
from numkb.storage.arrays import Array
from numkb.storage.tables import TEXT, TEXTS
from numkb.text.formatting import DATE

SPLITS = ("train", "dev", "test")
WORD_WIDTH = 300
ROG_ROWS = 64
_ROG = pa.schema(
    {"id": TEXT, "question": TEXT, "answer": TEXTS, "q_entity": TEXTS, "a_entity": TEXTS}
    | {"graph": pa.list_(TEXTS), "choices": TEXTS, OWN: TEXT}
)


def _nsm(contents: Contents, out: Path) -> list[str]:
    """With NumKBQA's files, whose values and attributes follow the entities and relations in the expanded lists."""
    labels, names = contents.entities["label"].to_list(), contents.entities["name"].to_list()
    relations = contents.relations["label"].to_list()
    expanded = {label: row for row, label in enumerate(labels)}
    is_date = contents.attributes["unit"].eq_missing(DATE).to_numpy()
    codes = contents.codes()
    words: dict[str, None] = {}
    with _files(out, "_simple.json") as simple, _files(out, ".dep") as dep, _files(out, ".num_new") as num:
        for item in contents:
            graph, head = item.subgraph, {"id": item.id, "question": item.question}
            simple(
                item.split,
                head
                | {
                    "entities": graph.nodes[: graph.topics].tolist(),
                    "answers": [{"kb_id": labels[row], "text": names[row]} for row in item.answers],
                    "subgraph": {"entities": graph.nodes.tolist(), "tuples": _tuples(item).tolist()},
                    OWN: item.own_field,
                },
            )
            tokens = _tokens(item.question)
            words |= dict.fromkeys(tokens)
            tree = [[word, "X", "1", "dep"] if at else [word, "X", "0", "root"] for at, word in enumerate(tokens)]
            dep(item.split, head | {"dep": tree})

            attributes = graph.attributes[graph.value_groups]
            held = zip(graph.nodes[graph.value_nodes].tolist(), attributes.tolist(), graph.values.tolist(), strict=True)
            texts = [codes.get((node, each)) or _literal(value, is_date[each]) for node, each, value in held]
            values = np.array([expanded.setdefault(text, len(expanded)) for text in texts], np.int64)
            facts = np.stack([graph.nodes[graph.value_nodes], len(relations) + attributes, values], axis=1)
            facts = facts[np.argsort(graph.value_groups, kind="stable")]  # NumKBQA keeps only the first.
            numbers = {"entities": list(dict.fromkeys(facts[:, ::2].ravel().tolist())), "tuples": facts.tolist()}
            kind = {"ordinal": "superlative", None: "unknown"}.get(item.own.kind, item.own.kind)
            num(item.split, {"id": item.id, "question_type": kind, "num_subgraphs": numbers})
    attribute_labels = [_attribute_label(*row) for row in contents.attributes.select("iri", "via", "unit").rows()]
    _write_lists(
        out,
        entities=labels,
        relations=relations,
        entities_expanded=expanded,
        relations_expanded=distinct_labels(relations + attribute_labels),
        vocab_new=words,
    )
    vectors = np.random.default_rng(0).normal(scale=0.4, size=(len(words), WORD_WIDTH))
    np.save(out / "word_emb_300d.npy", vectors.astype(np.float32))
    return ["word_emb_300d.npy holds random vectors. For NSM's own scores, put GloVe's for vocab_new.txt in its place."]


def _graftnet(contents: Contents, out: Path) -> list[str]:
    labels, names = contents.entities["label"].to_list(), contents.entities["name"].to_list()
    relations = contents.relations["label"].to_list()
    nodes = np.array([{"kb_id": each, "text": each} for each in labels], object)
    steps = np.array([{"rel_id": each, "text": each} for each in relations], object)
    words = {"__unk__": None}
    with _files(out, ".json") as write:
        for item in contents:
            graph, (heads, edges, tails) = item.subgraph, _tuples(item).T
            tuples = np.stack([nodes[heads], steps[edges], nodes[tails]], axis=1).tolist()
            record = {
                "id": item.id,
                "question": item.question,
                "entities": nodes[graph.nodes[: graph.topics]].tolist(),
                "answers": [{"kb_id": labels[row], "text": names[row]} for row in item.answers],
                "passages": [],
                "subgraph": {"entities": nodes[graph.nodes].tolist(), "tuples": tuples},
                OWN: item.own_field,
            }
            write(item.split, record)
            words |= dict.fromkeys(item.question.split())
    _write_lists(out, entities=labels, relations=relations, vocab=words)
    (out / "documents.json").touch()
    return ["There are no documents or pretrained vectors: set use_doc to false, and the *_file vectors to null."]


def _rog(contents: Contents, out: Path) -> list[str]:
    """A split with no question gets no file, since the `datasets` library refuses an empty one."""
    labels, names = contents.entities["label"], contents.entities["name"]
    spellings = pa.array(labels.to_list() + contents.relations["label"].to_list(), TEXT)
    held: dict[str, list[pa.Table]] = {split: [] for split in contents.questions["split"].unique()}
    with ExitStack() as stack:
        paths = {split: out / f"{'validation' if split == 'dev' else split}.parquet" for split in held}
        files = {split: stack.enter_context(pq.ParquetWriter(path, _ROG)) for split, path in paths.items()}
        for item in contents:
            graph, flat = item.subgraph, (_tuples(item) + np.array([0, len(labels), 0])).ravel()
            edges = pa.ListArray.from_arrays(np.arange(0, len(flat) + 1, 3), spellings.take(flat))
            row = {
                "id": [item.id],
                "question": [item.question],
                "answer": [names.gather(item.answers).to_list()],
                "q_entity": [labels.gather(graph.nodes[: graph.topics]).to_list()],
                "a_entity": [labels.gather(item.answers).to_list()],
                "graph": pa.ListArray.from_arrays([0, len(edges)], edges),
                "choices": [[]],
                OWN: [json.dumps(item.own_field | {"nodes": graph.nodes.tolist()})],
            }
            held[item.split].append(pa.table(row, _ROG))
            if len(held[item.split]) == ROG_ROWS:
                files[item.split].write_table(pa.concat_tables(held[item.split]))
                held[item.split] = []
        for split, rows in held.items():
            if rows:
                files[split].write_table(pa.concat_tables(rows))
    return []


WRITERS: dict[str, Callable[[Contents, Path], list[str]]] = {"nsm": _nsm, "graftnet": _graftnet, "rog": _rog}


@contextmanager
def _files(out: Path, suffix: str) -> Iterator[Callable[[str, Any], object]]:
    """JSON Lines for each split. They are ASCII, since the code bases open them in the locale's encoding."""
    with ExitStack() as stack:
        files = {split: stack.enter_context((out / f"{split}{suffix}").open("wb")) for split in SPLITS}
        yield lambda split, record: files[split].write(json.dumps(record).encode() + b"\n")


def _write_lists(out: Path, **lists: Iterable[str]) -> None:
    for name, items in lists.items():
        with (out / f"{name}.txt").open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{item}\n" for item in items)


def _tuples(item: Item) -> Array:
    graph = item.subgraph
    return np.stack([graph.nodes[graph.heads], graph.relations, graph.nodes[graph.tails]], axis=1)


def _tokens(question: str) -> list[str]:
    """As NSM splits them: lower case, with the possessive detached and one mark trimmed from each end."""
    trimmed = (re.sub("^[^a-z0-9]|[^a-z0-9]$", "", word) for word in question.lower().replace("'s", " s").split())
    return [word for word in trimmed if word] or ["?"]


def _literal(value: float, is_date: bool) -> str:
    if not is_date:
        return repr(value).removesuffix(".0")
    year = math.floor(value + 1e-9)
    month, day = divmod(round((value - year) * 372), 31)
    return f"{'-' * (year < 0)}{abs(year):04}-{month + 1:02}-{day + 1:02}"


def _attribute_label(iri: str, via: str | None, unit: str | None) -> str:
    """NumKBQA reads a value as a date if its attribute's name says so."""
    label = "|".join(short(each, "nsm") for each in (via, iri) if each)
    return f"{label}|date" if unit == DATE and "date" not in label else label
