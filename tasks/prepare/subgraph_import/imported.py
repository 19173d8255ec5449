"""An import as the steps see it: a folder in the store's cache, made once from the user's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from numkb.config.settings import NormaliseSettings, Settings
from numkb.download.converted import converted
from numkb.errors import NotFetched
from numkb.kb.catalogue import Catalogue
from numkb.storage.source_files import checksummed
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.prepare.normalise.imported import for_import
from numkb.tasks.prepare.normalise.profile import Profiles, load_profiles
from numkb.tasks.prepare.subgraph_import.dump import DUMP, RANKABLE, STATED
from numkb.tasks.prepare.subgraph_import.find import subgraph_files
from numkb.text.determiners import is_ordinal
from numkb.text.formatting import CODE

REVISION = 1
"""Raise this when the conversion's output changes."""


@dataclass(frozen=True)
class Imported:
    folder: Path

    @property
    def identity(self) -> str:
        return self.folder.name

    @property
    def dump(self) -> Path:
        return self.folder / DUMP

    @property
    def stated(self) -> Path | None:
        """An export's own tables."""
        return self.folder / STATED if (self.folder / STATED).exists() else None

    def profiles(self, settings: NormaliseSettings) -> Profiles:
        return for_import(load_profiles(settings), self.stated)

    def relation_ids(self, relations: pl.DataFrame) -> pl.Series:
        """For each relation's number in the import, its id in this table of `normalise`."""
        numbered = read_table(self.folder / "relations.parquet")
        return numbered.join(relations, on="iri", how="left", maintain_order="left")["id"]

    def questions(self, catalogue: Catalogue) -> list[dict[str, Any]]:
        """Rows of the questions table, less the ids of their topics and answers."""
        rows = read_table(self.folder / "questions.parquet").to_dicts()
        if self.stated:
            relation_ids = self.relation_ids(catalogue.relations).to_list()
            ids = dict(catalogue.types.select("iri", "id").rows())
            type_ids = dict(enumerate(map(ids.get, read_table(self.stated / "types.parquet")["iri"])))
            winners = sorted({node for row in rows for node in row["winner_ids"] or []})
            iris = read_table(self.folder / "nodes.parquet")["iri"].gather(winners)
            entity_ids = dict(zip(winners, catalogue.ids(iris.to_list()).tolist(), strict=True))
            for row in rows:
                row["path"] = row["path"] and [2 * relation_ids[step // 2] + step % 2 for step in row["path"]]
                row["answer_type"] = type_ids.get(row["answer_type"])
                row["winner_ids"] = row["winner_ids"] and [entity_ids[node] for node in row["winner_ids"]]
        return rows


def import_of(settings: Settings, store: Store, fetch: bool = True) -> Imported | None:
    """None if the run starts from a dump. With `fetch` off, raises `NotFetched` where the files are yet to be read."""
    if (files := subgraph_files(settings)) is None:
        return None

    def write(out: Path) -> None:
        if not fetch:
            raise NotFetched("the subgraphs are yet to be imported")
        from numkb.tasks.prepare.subgraph_import.convert import convert

        convert(files, out)

    name = f"subgraphs{REVISION}-{'folder' if files.data[0][0] else 'file'}"
    return Imported(converted(name, [checksummed(path, store) for path in files.paths], write, store))


def has_numbers(settings: Settings, store: Store, fetch: bool = True) -> bool:
    """False for an import from which no ranking can be learnt, codes aside. A dump always counts as having numbers.

    It converts the import, if that is yet to be done; with `fetch` off it answers True instead.
    """
    try:
        imported = import_of(settings, store, fetch)
    except NotFetched:
        return True
    if imported is None:
        return True
    training = read_table(imported.folder / "questions.parquet").filter(split="train")["question"]
    if not settings.questions.generated and not any(map(is_ordinal, training)):
        return False
    rankable = read_table(imported.folder / RANKABLE)
    if imported.stated or rankable.is_empty():
        return not rankable.is_empty()
    from numkb.tasks.prepare.normalise.attributes import decide

    _, profile = imported.profiles(settings.normalise).choose(read_table(imported.folder / "relations.parquet")["iri"])
    facts = [iri for iri in rankable["predicate"].unique() if profile.role(iri) == "fact"]
    readings = decide(rankable.filter(pl.col("predicate").is_in(facts)), profile).readings
    return readings["stored_unit"].ne_missing(CODE).any()
