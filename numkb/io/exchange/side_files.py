"""Reads what lies beside the records: lists of ids, names, NumKBQA's values, and an export's own tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from numkb.errors import NumkbError
from numkb.io.exchange.files import OWN, Files
from numkb.io.exchange.layouts import Own, flat_edges
from numkb.io.exchange.numbering import ABSOLUTE, Numbering, node_iri, relation_iri, valid
from numkb.io.exchange.records import lines, records
from numkb.io.rdf import FREEBASE
from numkb.storage.arrays import Array
from numkb.storage.tables import EXPORTED

NUMBERS = pl.Schema({"head": pl.Int32, "predicate": pl.String, "text": pl.String})


@contextmanager
def at_place(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise NumkbError(f"{place}: {error}.") from error


class SideFiles:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._own = {name: _own_table(files.own, name) for name in EXPORTED} if files.own else {}
        self._lists = {name: lines(path) for name, path in files.lists.items() if "expanded" not in name}
        named = [line.partition("\t") for line in self._lists.pop("entity_name", [])]
        with at_place(str(files.lists.get("entity_name"))):
            self._names = {node_iri(id_): valid(name) for id_, _, name in named if name.strip() not in ("", "None")}
        list_name = "entity_name.txt" if named and "entities" not in self._lists else "entities.txt"
        if named:
            self._lists.setdefault("entities", [id_ for id_, _, _ in named])
        self.nodes = Numbering(node_iri, list_name, self._lists.get("entities"), self._labels("entities"))
        self.relations = Numbering(
            relation_iri, "relations.txt", self._lists.get("relations"), self._labels("relations")
        )
        if self._own:  # Their numbers are then the rows of the export's tables.
            for numbering, table in [(self.nodes, self._in_kb()), (self.relations, self._own["relations"])]:
                numbering.iris |= zip(table["iri"], range(table.height), strict=True)
        self._sizes = {name: table.height for name, table in self._own.items()} | {"nodes": len(self.nodes.iris)}

    def checked(self, own: Own) -> Own:
        """Without the export's tables, the numbers that point into them mean nothing."""
        if not self._own:
            return Own(**own.model_dump(include={"split", "kind", "values", "extra"}))
        rows: dict[str, Sequence[int | None]] = {
            "nodes": [*own.nodes, *(own.winner_ids or [])],
            "relations": [step // 2 for step in own.path or []],
            "types": [own.answer_type],
            "attributes": [own.attribute, *(own.attributes or [])],
        }
        for name, numbers in rows.items():
            if any(each is not None and not 0 <= each < self._sizes[name] for each in numbers):
                raise ValueError(f"the field `{OWN}` does not fit the {name} in {self.files.own}. Export again")
        return own

    def numbers(self) -> tuple[pl.DataFrame, dict[str, str]]:
        """NumKBQA's values as `NUMBERS`, and its type of each question. An export's own tables are more exact."""
        found, kinds = [np.empty((0, 3), np.int32)], {}
        if self._own or not self.files.numbers:
            return NUMBERS.to_frame(), {}
        texts, predicates = self._expanded("entities", str), self._expanded("relations", relation_iri)
        for path in self.files.numbers:
            for place, record in records(path):
                with at_place(place):
                    if not isinstance(record, dict) or not isinstance(record.get("num_subgraphs"), dict):
                        raise ValueError("a record must be an object with `id` and `num_subgraphs`")
                    flat = flat_edges(record["num_subgraphs"].get("tuples"), "tuples")
                    columns = [each.numbers(flat[at::3]) for at, each in enumerate([texts, predicates, texts])]
                    found.append(np.stack(columns, axis=1))
                    if record.get("question_type") not in (None, "unknown"):
                        kinds[str(record.get("id"))] = valid(str(record["question_type"]))
                if len(found) > 1024:
                    found = [_distinct(found)]
        heads, attributes, values = _distinct(found).T
        spelt = pl.Series(list(texts.iris), dtype=pl.String)
        table = {
            "head": self.nodes.numbers(spelt.gather(heads).to_list()),
            "predicate": pl.Series(list(predicates.iris), dtype=pl.String).gather(attributes),
            "text": spelt.gather(values),
        }
        return pl.DataFrame(table, NUMBERS), kinds

    def entities(self, questions: pl.DataFrame) -> pl.DataFrame:
        """By number, each node's `iri`, `name`, `aliases`, `types` and `mediator`.

        Where most topics have a name, names are taken to be complete: then a Freebase id with none is a mediator.
        An answer's text is not used: if only answers had names, a model could tell them by that.
        """
        iri = pl.col("iri")
        nodes = pl.DataFrame({"iri": list(self.nodes.iris)}, {"iri": pl.String})
        if self._own:
            known = self._in_kb().select("iri", "name", "aliases", "types", "mediator")
            nodes = nodes.join(known, on="iri", how="left", maintain_order="left")
            return nodes.with_columns(pl.col("mediator").fill_null(False))
        listed = iri.replace_strict(self._names, default=None, return_dtype=pl.String)
        nodes = nodes.with_columns(name=pl.coalesce(listed, pl.when(~iri.str.contains(ABSOLUTE)).then(iri)))
        asked = iri.is_in(questions["topic_entities"].explode(empty_as_null=False).implode())
        named = nodes.filter(asked)["name"].is_not_null()
        return nodes.with_columns(
            # `normalise` names a node by the last segment of its id, which will do unless that cuts the id.
            name=pl.when((pl.col("name") != iri) | iri.str.contains("[/#%:]")).then("name"),
            aliases=pl.lit([], pl.List(pl.String)),
            types=pl.lit([], pl.List(pl.String)),
            mediator=pl.col("name").is_null() & iri.str.starts_with(FREEBASE) & ~asked & (2 * named.sum() > len(named)),
        )

    def _in_kb(self) -> pl.DataFrame:
        return self._own["entities"].filter("in_kb")

    def _labels(self, name: str) -> dict[str, str]:
        return dict(self._own[name].select("label", "iri").iter_rows()) if self._own else {}

    def _expanded(self, name: str, spell: Callable[[str], str]) -> Numbering:
        path = self.files.lists.get(f"{name}_expanded")
        return Numbering(
            spell, f"{name}{'_expanded' * bool(path)}.txt", lines(path) if path else self._lists.get(name), {}
        )


def _distinct(pieces: list[Array]) -> Array:
    return pl.DataFrame(np.concatenate(pieces), orient="row").unique(maintain_order=True).to_numpy()


def _own_table(folder: Path, name: str) -> pl.DataFrame:
    """The values can be many, so only their columns are checked."""
    path, schema = folder / f"{name}.parquet", EXPORTED[name]
    try:
        table = pq.read_schema(path).empty_table() if name == "values" else pq.ParquetFile(path).read()
        return pl.DataFrame(table.select(schema.names).cast(schema))
    except (OSError, KeyError, pa.ArrowException) as error:
        raise NumkbError(
            f"{path} is missing, damaged or from another version of numkb. "
            f"Export again, or delete {folder} to import only what the layout holds."
        ) from error
