"""Says, for a set, which steps, kinds and attributes the KB has for it. The planner reads this before each action."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from numkb.answering.legacy_planner.programs.language import Op
from numkb.answering.legacy_planner.programs.schema_index import ANY, count_links
from numkb.answering.legacy_planner.programs.sets import CACHED, SAMPLE, EntitySet, Sets
from numkb.kb.walk import rows_of
from numkb.storage.arrays import Array

FEATURES = ("possible", "present", "share", "size", "back")
"""Of an offer: things of this kind have it; these things have it; the share of them; log edges; it is the way back."""
NEIGHBOURS = 512
KIND_SAMPLE = 30_000


class ValidActions(NamedTuple):
    actions: Array
    """The numbers of the possible actions, ascending."""
    features: Array
    leads: dict[int, int]
    """For each kind that the set reaches, or would, the step by which it reaches the most."""


class ActionFinder:
    def __init__(self, sets: Sets) -> None:
        self.sets, self.schema, self.starts = sets, sets.schema, sets.schema.vocabulary.starts
        self._tie_break = 1e-3 * np.log1p(self.schema.catalogue.relations["count"].to_numpy()).repeat(2)
        self.valid_actions = lru_cache(maxsize=CACHED)(self._valid_actions)
        self._usual = lru_cache(maxsize=CACHED)(self._usual_for)

    def _valid_actions(self, things: EntitySet) -> ValidActions:
        schema, nodes, starts = self.schema, things.nodes[:SAMPLE], self.starts
        table = np.zeros((starts[-1], len(FEATURES)), np.float16)
        usual, leads = self._usual(things.kinds[:3])
        table[usual, 0] = 1

        def offer(op: Op, arguments: Array, shares: Array) -> None:
            table[starts[op] + arguments, :2] = 1
            table[starts[op] + arguments, 2] = shares

        steps, targets, edges, holders = count_links(
            schema.graph, schema.kinds, nodes, len(schema.links), len(self._tie_break), NEIGHBOURS
        )
        whole = targets == ANY
        offer(Op.FOLLOW, steps[whole], holders[whole] / max(1, len(nodes)))
        table[starts[Op.FOLLOW] + steps[whole], 3] = np.log(edges[whole] / holders[whole]) / 4
        order = np.argsort(np.where(whole, -1, edges + self._tie_break[steps]))[whole.sum() :]
        leads = leads | dict(zip(targets[order].tolist(), steps[order].tolist(), strict=True))
        held = np.bincount(schema.graph.value_attribute[rows_of(schema.graph.node_values, nodes)[0]])
        offer(Op.MEASURE, np.flatnonzero(held), held[held > 0] / max(1, len(nodes)))
        if things.last_hop:
            table[starts[Op.FOLLOW] + (things.last_hop.edge_types[-1] ^ 1), 4] = 1
            table[
                [
                    starts[Op.KIND] + kind
                    for kind in self.sets.reachable(things.last_hop.origin, things.last_hop.edge_types[0])
                ],
                0,
            ] = 1
            kinds = np.bincount(schema.kinds.ids[rows_of(schema.kinds.starts, things.nodes[:KIND_SAMPLE])[0]])
            offer(Op.KIND, np.flatnonzero(kinds), kinds[kinds > 0] / max(1, min(len(things.nodes), KIND_SAMPLE)))
        actions = np.flatnonzero(table[:, 0])
        return ValidActions(actions, table[actions], leads)

    def _usual_for(self, kinds: tuple[int, ...]) -> tuple[Array, dict[int, int]]:
        """The actions and the leads that things of these kinds have."""
        links = [
            (edges, target, step)
            for kind in kinds
            for step, targets in self.schema.links[kind].items()
            for target, edges in targets.items()
        ]
        actions = [self.starts[Op.FOLLOW] + step for _, target, step in links if target == ANY]
        actions += [
            self.starts[Op.MEASURE] + attribute for kind in kinds for attribute in self.schema.upper_quartiles[kind]
        ]
        return np.array(actions, np.int64), {target: step for _, target, step in sorted(links) if target != ANY}
