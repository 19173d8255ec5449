"""The `atlas` step: the kinds of things in the KB, and what things of each kind link to and hold."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from numkb.answering.legacy_planner.programs.schema_index import MOST_KINDS, Kinds, count_links, kinds_in
from numkb.engine.context import Context
from numkb.engine.kernels import kernel
from numkb.kb.catalogue import Catalogue
from numkb.kb.graph import Graph
from numkb.kb.walk import rows_of
from numkb.storage.arrays import Array, map_array, write_array
from numkb.storage.manifest import Report, Table
from numkb.storage.tables import HOLDINGS, KINDS, LINKS, write_table
from numkb.text.iri_names import last_half

SAMPLE = 2000
"""Members by which a kind is described. The first are a fair sample, since entities are in the order of a hash."""
CHUNK = 1 << 20


def build_schema_index(context: Context) -> Report:
    catalogue, graph = Catalogue(context.inputs["normalise"]), Graph.load(context.inputs["graph"].path)
    table = catalogue.types if catalogue.types.height else _infer_kinds(context, catalogue, graph)
    kinds = kinds_in(context.out, graph)
    members, sampled, counts = _sample(kinds, table.height)
    links, holdings = [pl.DataFrame(LINKS.empty_table())], [pl.DataFrame(HOLDINGS.empty_table())]
    for kind in np.flatnonzero(sampled).tolist():
        context.progress(f"{kind:,} of {table.height:,} kinds", share=kind / table.height)
        nodes = members[kind, : sampled[kind]]
        steps, targets, edges = count_links(
            graph, kinds, nodes, table.height, 2 * catalogue.relations.height, 64 * SAMPLE
        )[:3]
        links.append(
            pl.DataFrame({"kind": kind, "step": steps, "target": targets, "edges": edges / max(1, len(nodes))})
        )
        rows, _ = rows_of(graph.node_values, nodes)
        value = pl.col("value")
        held = pl.DataFrame({"attribute": graph.value_attribute[rows], "value": graph.value[rows]})
        held = held.group_by("attribute").agg(
            kind=kind, share=pl.len() / max(1, len(nodes)), median=value.median(), upper_quartile=value.quantile(0.75)
        )
        holdings.append(held.select(HOLDINGS.names))
    table = table.with_columns(count=counts)
    linked, held = (pl.concat(each, how="vertical_relaxed") for each in (links, holdings))
    write_table(context.out / "kinds.parquet", table, KINDS)
    write_table(context.out / "links.parquet", linked.sort("kind", "step", "target"), LINKS)
    write_table(context.out / "holdings.parquet", held.sort("kind", "attribute"), HOLDINGS)
    commonest = table.sort("count", "id", descending=True).select("name", "count").head(20)
    return Report(
        counts={"kinds": table.height, "links": linked.height, "holdings": held.height},
        tables=[Table(title="The commonest kinds", columns=["kind", "members"], rows=commonest.rows())],
    )


def _infer_kinds(context: Context, catalogue: Catalogue, graph: Graph) -> pl.DataFrame:
    """A KB with no types: the subject of `film.director` is a film, and the object of `country` is a country."""
    domains, attribute_domains = catalogue.relations["domain"].to_list(), catalogue.attributes["domain"].to_list()
    roles = [last_half(iri) for iri in catalogue.relations["iri"]]
    known = {*domains, *attribute_domains} - {""}
    names = sorted(known or {role for role in roles if " " not in role})
    ids = {name: id_ for id_, name in enumerate(names)}
    of_edge_type = np.array([ids.get(name, -1) for pair in zip(domains, roles, strict=True) for name in pair], np.int64)
    of_attribute = np.array([ids.get(name, -1) for name in attribute_domains], np.int64)

    def pairs() -> Iterator[tuple[Array, Array]]:
        for first in range(0, len(graph.mediator), CHUNK):
            nodes = np.arange(first, min(first + CHUNK, len(graph.mediator)))
            (groups, linked), (values, holding) = rows_of(graph.node_groups, nodes), rows_of(graph.node_values, nodes)
            kind = np.concatenate(
                [of_edge_type[graph.group_edge_type[groups]], of_attribute[graph.value_attribute[values]]]
            )
            keys = np.unique((np.concatenate([linked, holding]).astype(np.int64) * len(names) + kind)[kind >= 0])
            yield np.bincount(keys // max(1, len(names)), minlength=len(nodes)), keys % max(1, len(names))

    write_array(context.out / "kind.npy", (kinds for _, kinds in pairs()), np.int32)
    write_array(context.scratch / "sizes.npy", (sizes for sizes, _ in pairs()), np.int32)
    write_array(
        context.out / "node_kinds.npy", [np.zeros(1), map_array(context.scratch / "sizes.npy").cumsum()], np.int64
    )
    return pl.DataFrame({"name": names}, {"name": pl.String}).with_row_index("id").with_columns(iri="name")


@kernel
def _sample(kinds: Kinds, total: int) -> tuple[Array, Array, Array]:
    """For each kind: some members, their number, and the number of all."""
    members, sampled, counts = np.empty((total, SAMPLE), np.int32), np.zeros(total, np.int64), np.zeros(total, np.int64)
    for node in range(len(kinds.starts) - 1):
        for place, kind in enumerate(kinds.ids[kinds.starts[node] : kinds.starts[node + 1]]):
            if sampled[kind] < SAMPLE and place < MOST_KINDS:
                members[kind, sampled[kind]] = node
                sampled[kind] += 1
            counts[kind] += 1
    return members, sampled, counts
