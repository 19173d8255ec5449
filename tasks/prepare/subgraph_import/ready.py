"""Reads an import's subgraphs in the ids of the KB. They belong to the first rows of the questions table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numkb.kb.catalogue import Catalogue
from numkb.storage.arrays import Array, map_array, write_array
from numkb.storage.subgraph import BareSubgraph
from numkb.storage.tables import read_table, scan_table
from numkb.tasks.prepare.subgraph_import.imported import Imported

_LISTS = ("nodes", "heads", "relations", "tails")


@dataclass(frozen=True)
class ReadyMade:
    table: Path
    ids: Path
    """A folder with the KB's id for each of the import's node and relation numbers."""

    @classmethod
    def of(cls, imported: Imported, catalogue: Catalogue, scratch: Path) -> "ReadyMade":
        iris = read_table(imported.folder / "nodes.parquet").iter_slices(1 << 18)
        write_array(scratch / "nodes.npy", (catalogue.ids(each["iri"].to_list()) for each in iris), np.int32)
        write_array(scratch / "relations.npy", [imported.relation_ids(catalogue.relations).to_numpy()], np.int32)
        return cls(imported.folder / "subgraphs", scratch)

    def rows(self, start: int, count: int) -> list[tuple[BareSubgraph, Array | None]]:
        """Up to `count` subgraphs, each with its attributes if the import states them."""
        table = scan_table(self.table).slice(start, count).collect()
        nodes, relations = map_array(self.ids / "nodes.npy"), map_array(self.ids / "relations.npy")
        found = []
        for row in range(table.height):
            members, heads, steps, tails = (table[name][row].to_numpy() for name in _LISTS)
            bare = BareSubgraph(nodes[members], table["topics"][row], heads, relations[steps], tails)
            stated = table["attributes"][row]
            found.append((bare, None if stated is None else stated.to_numpy()))
        return found
