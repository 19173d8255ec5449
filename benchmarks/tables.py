"""Compares the KB that numkb makes of a SQLite file with one made elsewhere: python -m benchmarks.tables FOLDER

FOLDER holds `*/*/NAME.sqlite.gz`, each beside a `kb.nt.gz` whose IRIs are `…/TABLE/KEY` and `…/TABLE#COLUMN`.
Entities are counted by table, edges by column, and an attribute's values are compared as a sorted list.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.dag import select

Summary = dict[tuple[str, str], object]


def summary(dump: Path, folder: Path) -> Summary:
    store = Store(folder)
    run_steps(Settings.model_validate({"pull": {"dumps": [str(dump)]}}), store, select(until="normalise"))
    version = store.current("normalise")
    found: Summary = {}
    for kind, name in [("entities", "types"), ("edges", "relations")]:
        rows = read_table(version / f"{name}.parquet", ["iri", "count"]).rows()
        found |= {(kind, _column(iri)): count for iri, count in rows}
    values = read_table(version / "values").join(
        read_table(version / "attributes.parquet"), left_on="attribute", right_on="id"
    )
    for iri, numbers in values.group_by("iri").agg(pl.col("value").round_sig_figs(12).sort()).rows():
        found["values", _column(iri)] = numbers
    return found


def _column(iri: str) -> str:
    return unquote(iri.rpartition("/")[2]).lower().replace("#ref-", "#")  # A key of several columns.


def main(folder: Path) -> None:
    totals: Counter[str] = Counter()
    for database in sorted(folder.glob("*/*/*.sqlite.gz")):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                ours = summary(database, Path(scratch, "ours"))
                theirs = summary(database.with_name("kb.nt.gz"), Path(scratch, "theirs"))
            except NumkbError as error:
                totals["refused"] += 1
                print(database.parent.name, error)
                continue
        differing = sorted(key for key in ours | theirs if ours.get(key) != theirs.get(key))
        for key in differing:
            print(database.parent.name, *key, f"{ours.get(key)!s:.60}", "against", f"{theirs.get(key)!s:.60}")
        totals.update(["databases", *["equal databases"] * (not differing)])
        totals.update(kind for kind, _ in theirs)
        totals.update(f"equal {key[0]}" for key in theirs if key not in differing)
    print(dict(totals))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
