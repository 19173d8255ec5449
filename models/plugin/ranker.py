"""The numerical modules, applied to a batch's groups of values."""

import torch
from torch import Tensor, nn

from numkb.models.batch import Batch
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer, Probe
from numkb.models.segments import segment_count, weighted_sums

SMALL_GROUP = 24
"""Groups up to this size are padded apart from the larger ones."""


class Ranker(nn.Module):
    def __init__(self, gnn: NumGNN, transformer: NumTransformer | Probe) -> None:
        super().__init__()
        self.dim, self.gnn, self.transformer = gnn.dim, gnn, transformer
        self.described = transformer.description is not None

    def forward(self, batch: Batch, kept: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 4 and 6 on the kept values: each one's embedding, and the log-probability that it is asked for."""
        rank = batch.value_rank[kept]
        is_first = torch.diff(rank, prepend=rank.new_full([1], -1)) > 0  # Equal values share a node.
        firsts = kept[is_first]
        group, row = batch.value_group[firsts], batch.value_row[firsts]
        sizes = segment_count(group, len(batch.group_owner)).long()
        starts, counted = sizes.cumsum(0) - sizes, sizes.cpu()
        embeddings, verdicts = batch.tokens.new_zeros(len(group), self.dim), batch.tokens.new_zeros(len(group))
        words, about = self.transformer.words(batch.tokens), _about(batch, kept) if self.described else None
        for wanted in ((counted > 0) & (counted <= SMALL_GROUP), counted > SMALL_GROUP):
            if wanted.any():
                # The shapes are worked out on the host, which has then waited for the device only once.
                there = torch.arange(int(counted[wanted].max())) < counted[wanted][:, None]
                layout = wanted.nonzero().squeeze(1), there, *there.nonzero(as_tuple=True)
                chosen, mask, graph, place = (each.to(sizes.device, non_blocking=sizes.is_cuda) for each in layout)
                own, owner = starts[chosen][graph] + place, batch.group_owner[chosen]
                rows = row.new_zeros(mask.shape).index_put((graph, place), row[own])
                values = self.gnn(batch.number_vectors, rows, mask)
                asked = words.index_select(0, owner), batch.token_mask[owner]
                values, log_probs = self.transformer(*asked, values, mask, None if about is None else about[chosen])
                embeddings[own], verdicts[own] = values[graph, place].float(), log_probs[graph, place].float()
        shared = is_first.cumsum(0) - 1
        return embeddings.index_select(0, shared), verdicts.index_select(0, shared)


def _about(batch: Batch, kept: Tensor) -> Tensor:
    """(G, 2, H) Each group's attribute, and the types of those that hold its kept values."""
    holders = batch.value_node[kept]
    pairs = torch.isin(batch.typed_node, holders).nonzero().squeeze(1)
    nodes, place = holders.unique(return_inverse=True)
    owner = torch.searchsorted(nodes, batch.typed_node[pairs])
    of_nodes = weighted_sums(batch.type_vectors, batch.type_row[pairs], None, owner, len(nodes))
    types = weighted_sums(of_nodes, place, None, batch.value_group[kept], len(batch.group_owner))
    return torch.stack([batch.attribute_vectors, types], 1)
