"""A batch of questions with their subgraphs, joined into one sparse graph, and apart from it their labels."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NamedTuple

import torch
from torch import Tensor

from numkb.models.lookup import vectors_of
from numkb.models.prefetch import mapped, moved


class _Fields(NamedTuple):
    """B questions, N nodes, E edges, V values in G groups. H is the encoder's width."""

    tokens: Tensor
    """(B, T, H) Padded with zeros."""
    token_mask: Tensor
    sentences: Tensor
    """(B, H)"""
    ordinal: Tensor
    """(B) Whether the text has an ordinal determiner."""
    owner: Tensor
    """(N) Each node's question, in order."""
    topic: Tensor
    """(N)"""
    entity_ids: Tensor
    """(N) Rows of the KB's table of entities."""
    entity_row: Tensor
    """(N) Rows of `entity_vectors`."""
    entity_vectors: Tensor
    """Those of the names, or ComplEx's. They have no columns if the reasoner needs none."""
    source: Tensor
    """(E) Each edge is here in both directions, sorted by target."""
    step: Tensor
    """(E) 2 × the relation's row in `relation_ids`, plus 1 if the edge is reversed."""
    target: Tensor
    relation_ids: Tensor
    relation_vectors: Tensor
    typed_node: Tensor
    """A node for each of its types, sorted."""
    type_row: Tensor
    type_vectors: Tensor
    value_node: Tensor
    """(V) Only ordinal questions have values. They are sorted by group, then ascending."""
    value_group: Tensor
    value_rank: Tensor
    """(V) Rises through the batch, and is equal for equal values of one group."""
    value_row: Tensor
    """(V) Rows of `number_vectors`."""
    number_vectors: Tensor
    group_owner: Tensor
    """(G) A group is the values of one attribute for one question."""
    attribute_ids: Tensor
    attribute_vectors: Tensor


class Batch(_Fields):
    """A named tuple of the tensors above. It holds no answer.

    A field named `…_vectors` may be given as a `Lookup`. It is read as a tensor all the same, but until then only its
    ids are held, pinned and moved.
    """

    __slots__ = ()

    def __getitem__(self, place: Any) -> Any:
        return tuple(self)[place] if isinstance(place, slice) else vectors_of(super().__getitem__(place))

    def __iter__(self) -> Iterator[Tensor]:
        return map(vectors_of, super().__iter__())

    @property
    def questions(self) -> int:
        return len(self.tokens)

    @property
    def nodes(self) -> int:
        return len(self.owner)

    def to(self, device: torch.device | str) -> "Batch":
        return moved(self, device)

    def pin_memory(self) -> "Batch":
        """A `DataLoader` calls this."""
        return mapped(lambda tensor: tensor.pin_memory(), self)


for _place, _name in enumerate(Batch._fields):
    if _name.endswith("_vectors"):
        setattr(Batch, _name, property(itemgetter(_place)))


class Labels(NamedTuple):
    """Masks that only a loss may read."""

    answers: Tensor
    """(N)"""
    peers: Tensor
    """(N) What is ranked, or else the answers."""
    winners: Tensor
    """(N) What the ranking picks: the answers, unless those lie one step on."""
    groups: Tensor
    """(G) The attributes by which the winners win."""

    def to(self, device: torch.device | str) -> "Labels":
        return moved(self, device)
