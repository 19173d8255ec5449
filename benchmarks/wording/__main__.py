"""Gold answers for the model-written questions: python -m benchmarks.wording DUMP QUESTIONS.jsonl OUT_FOLDER

DUMP is gzipped N-Triples and QUESTIONS.jsonl is the file in this package for that knowledge base. OUT_FOLDER gets
`dev.jsonl` and `test.jsonl` in numkb's question format.
"""

import gzip
import json
import re
import sys
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, QuerySolutions, RdfFormat, Store

from numkb.text.dates import fractional_year

# By the name of the question file. In its queries, both `:name` and `<name>` are in this namespace.
NAMESPACES = {"mondial": "http://example.org/mondial/", "freebase-small": "http://rdf.freebase.com/ns/"}
XSD = "http://www.w3.org/2001/XMLSchema#"
DATE_TYPES = {XSD + "date", XSD + "gYearMonth", XSD + "gYear"}
DATE = re.compile(r"(-?\d+)(?:-(\d\d))?(?:-(\d\d))?")


def number(literal: Literal) -> float:
    if literal.datatype.value in DATE_TYPES and (date := DATE.match(literal.value)):
        year, month, day = map(int, date.groups(default="1"))
        return fractional_year(year, month, day)
    return float(literal.value)


def gold(store: Store, namespace: str, row: dict[str, Any]) -> dict[str, list[str] | list[float]]:
    """The query's first column: `values` if it holds literals, otherwise `answers`, ranked or else sorted."""
    solutions = store.query(row["sparql"], base_iri=namespace, prefixes={"": namespace, "xsd": XSD})
    assert isinstance(solutions, QuerySolutions)
    terms: list[Any] = [solution[0] for solution in solutions]
    if bool(terms) == (row["kind"] == "unanswerable"):
        sys.exit(f"{row['id']} is of kind {row['kind']} but has {len(terms)} results: is this the right dump?")
    if all(isinstance(term, NamedNode) for term in terms):
        answers = [term.value for term in terms]
        return {"answers": answers if row["kind"] == "topk" else sorted(answers)}
    return {"values": sorted(map(number, terms))}


def main(dump: Path, questions: Path, folder: Path) -> None:
    if questions.stem not in NAMESPACES:
        sys.exit(f"The question file must be one of: {', '.join(f'{name}.jsonl' for name in NAMESPACES)}")
    store = Store()
    store.load(gzip.decompress(dump.read_bytes()), RdfFormat.N_TRIPLES)
    splits: dict[str, list[str]] = {"dev": [], "test": []}
    for line in questions.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        question = {key: row[key] for key in ("id", "question", "topic_entities", "kind")}
        question |= gold(store, NAMESPACES[questions.stem], row)
        splits[row["split"]].append(json.dumps(question, ensure_ascii=False) + "\n")
    folder.mkdir(parents=True, exist_ok=True)
    for split, lines in splits.items():
        (folder / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{split}: {len(lines)} questions")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
