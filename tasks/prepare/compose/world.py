"""What all questions composed from one KB share: where paths may start, and what people would ask about."""

import random
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from numkb.kb.lexicon import Lexicon, Phrasing
from numkb.kb.queries.executor import Executor
from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY, SchemaIndex
from numkb.kb.queries.sets import EntitySet
from numkb.kb.queries.valid_actions import ActionFinder, ValidActions
from numkb.storage.arrays import Array
from numkb.text.english import leads_inward

MOST_EDGES = 200_000
STARTS = 500_000
"""Groups of edges from which paths may start."""


class DeadEnd(Exception):
    """This draw leads to no sensible question."""


class World:
    """What all drafts on one KB share."""

    def __init__(self, schema: SchemaIndex, seed: int) -> None:
        self.schema, self.graph, self.lexicon = schema, schema.graph, Lexicon(schema)
        self.executor = Executor(schema, most_edges=MOST_EDGES)
        self.action_finder = ActionFinder(self.executor.sets)
        graph, total = schema.graph, len(schema.graph.group_edge_type)
        groups = (
            np.arange(total) if total <= STARTS else np.unique(np.random.default_rng(seed).integers(total, size=STARTS))
        )
        nodes = np.searchsorted(graph.node_groups, groups, "right") - 1
        groups, nodes = groups[~graph.mediator[nodes]], nodes[~graph.mediator[nodes]]
        steps, sizes = graph.group_edge_type[groups], graph.group_start[groups + 1] - graph.group_start[groups]
        limit = 2 * schema.vocabulary.relations
        self.fan_out: Array = np.bincount(steps, sizes, limit) / np.bincount(steps, minlength=limit).clip(min=1)
        self.interest = self._interest()
        self._said_alike: dict[tuple[str, bool], set[int]] = {}
        for step in range(len(self.fan_out)):
            for sense in self.lexicon.relations[step // 2]:
                self._said_alike.setdefault((sense.text, sense.swapped == (step % 2 == 0)), set()).add(step)
        self._starts = {wide: self._weighted(nodes, steps, sizes, 4 if wide else 1) for wide in (False, True)}

    def _interest(self) -> Array:
        """People ask more about a step that reaches many kinds, or that English has many words for."""
        reached = np.zeros(len(self.fan_out))
        for links in self.schema.links:
            for step, targets in links.items():
                reached[step] = max(reached[step], len(targets) - 1)
        worded = np.repeat([1 + 1.5 * (len(set(phrasings)) > 4) for phrasings in self.lexicon.relations], 2)
        interest: Array = reached.clip(1, 9) ** (0.7 if self.schema.catalogue.types.height else 0) * worded
        return interest

    @cached_property
    def wholes(self) -> dict[bool, list[tuple[int, int]]]:
        """Entities with a step past which lies more that is in them (True), or that they are in (False)."""
        found: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
        rng, sets = random.Random(0), self.executor.sets
        for node, step in dict.fromkeys(self.start(rng, wide=False) for _ in range(3000)):
            start = sets.entities((node,))
            if (reached := sets.follow(start, step)) and reached.kinds:
                inward, leads = (
                    self.inward(step, start.kinds, reached.kinds[0]),
                    self.action_finder.valid_actions(start).leads,
                )
                if inward is not None and leads.get(reached.kinds[0]) == step and self.beyond(leads, reached, inward):
                    found[inward].append((node, step))
        return found

    def beyond(self, near: Collection[int], things: EntitySet, inward: bool) -> list[int]:
        """The kinds that lie in these things, or around them, and are not among those near."""
        leads = self.action_finder.valid_actions(things).leads
        far = [kind for kind in leads if kind not in near and kind not in things.kinds]
        return [kind for kind in far if self.inward(leads[kind], things.kinds, kind) == inward]

    def is_usual(self, origins: Sequence[int], step: int, kind: int) -> bool:
        """False for a stray link, such as a river that lies in a football club. Inferred kinds have none."""
        if not origins or kind == ANY or not self.schema.catalogue.types.height:
            return True
        ahead, back = self.schema.links[origins[0]].get(step, {}), self.schema.links[kind].get(step ^ 1, {})
        share, returned = (links.get(end, 0) / links.get(ANY, 1) for links, end in [(ahead, kind), (back, origins[0])])
        common = max(ahead.get(kind, 0), back.get(origins[0], 0))
        return common >= 0.02 and max(share, returned) >= 0.1

    def outdone(self, step: int, sense: Phrasing, valid: ValidActions) -> bool:
        """Whether the set has more edges by another step that can be said in the same way."""
        rivals = self._said_alike.get((sense.text, sense.swapped == (step % 2 == 0)), ())
        if len(rivals) < 2:
            return False
        first = self.schema.vocabulary.starts[Op.FOLLOW]
        rows = np.flatnonzero(np.isin(valid.actions - first, list(rivals)))
        edges = valid.features[rows, 2].astype(float) * np.exp(4 * valid.features[rows, 3].astype(float))
        return bool(len(rows) and valid.actions[rows[edges.argmax()]] - first != step)

    def inward(self, step: int, origins: Sequence[int], kind: int) -> bool | None:
        """Whether what the step reaches lies in where it starts. None if the relation places nothing."""
        names = [*self.schema.kind_names, ""]
        origin = names[origins[0] if origins else ANY]
        return leads_inward(self.schema.relation_names[step // 2], step % 2 == 0, origin, names[kind])

    def _weighted(self, nodes: Array, steps: Array, sizes: Array, least: int) -> tuple[Array, Array, Array]:
        """A step is drawn by the cube root of its edges, so that rare ones are seen too."""
        nodes, steps, sizes = nodes[sizes >= least], steps[sizes >= least], sizes[sizes >= least]
        weights = np.sqrt(sizes)
        of_edge_type = np.cbrt(np.bincount(steps, sizes, len(self.interest))) * self.interest
        return nodes, steps, np.cumsum(weights * of_edge_type[steps] / np.bincount(steps, weights)[steps])

    def start(self, rng: random.Random, wide: bool) -> tuple[int, int]:
        """An entity, and a step from it. If `wide`, it leads to several."""
        nodes, steps, weights = self._starts[wide]
        if not len(nodes):
            raise DeadEnd
        row = np.searchsorted(weights, rng.random() * weights[-1])
        return int(nodes[row]), int(steps[row])
