"""The graph as the kernels see it."""

from pathlib import Path
from typing import NamedTuple

from numkb.storage.arrays import Array, map_array


class Graph(NamedTuple):
    """Compressed rows in two levels: a node has groups, and a group has the neighbours by one relation.

    So a hub's million neighbours can be weighed, or passed over, at once. A *step* is a relation with a direction:
    2r follows relation r from head to tail, and 2r + 1 goes back.
    """

    node_groups: Array
    """(nodes + 1) Where each node's groups start. They are sorted by step."""
    group_edge_type: Array
    group_start: Array
    """(groups + 1) Where each group's neighbours start. They are sorted by id."""
    neighbour: Array
    node_values: Array
    """(nodes + 1) Where each node's counted values start. They are sorted by attribute."""
    value_attribute: Array
    value: Array
    node_types: Array
    """(nodes + 1) Where each node's types start."""
    type: Array
    mediator: Array

    @staticmethod
    def file_name(field: str) -> str:
        """Stored graphs call an edge type a step."""
        return f"{field.replace('edge_type', 'step')}.npy"

    @classmethod
    def load(cls, folder: Path) -> "Graph":
        return cls(*(map_array(folder / cls.file_name(field)) for field in cls._fields))
