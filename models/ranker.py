"""The numerical modules, applied to a batch's groups of values."""

import torch
from torch import Tensor, nn

from numkb.models.batch import Batch
from numkb.models.numgnn import NumGNN
from numkb.models.numtransformer import NumTransformer, Probe

SMALL_GROUP = 24
"""Groups up to this size are padded apart from the larger ones."""


class Ranker(nn.Module):
    def __init__(self, gnn: NumGNN, transformer: NumTransformer | Probe) -> None:
        super().__init__()
        self.dim, self.gnn, self.transformer = gnn.dim, gnn, transformer

    def forward(self, batch: Batch, kept: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 4 and 6 on the kept values: each one's embedding, and its probability within its group."""
        rank = batch.value_rank[kept]
        is_first = torch.diff(rank, prepend=rank.new_tensor([-1])) > 0  # Equal values share a node.
        group, row = batch.value_group[kept][is_first], batch.value_row[kept][is_first]
        sizes = torch.bincount(group, minlength=len(batch.group_owner))
        embeddings, verdicts = batch.tokens.new_zeros(len(group), self.dim), batch.tokens.new_zeros(len(group))
        words = self.transformer.words(batch.tokens)
        for chosen in ((sizes > 0) & (sizes <= SMALL_GROUP), sizes > SMALL_GROUP):
            if chosen.any():
                mask = torch.arange(int(sizes[chosen].max()), device=sizes.device) < sizes[chosen][:, None]
                rows = row.new_zeros(mask.shape).masked_scatter(mask, row[chosen[group]])
                owner = batch.group_owner[chosen]
                values = self.gnn(batch.number_vectors, rows, mask)
                values, log_probs = self.transformer(
                    words.index_select(0, owner), batch.token_mask[owner], values, mask
                )
                embeddings[chosen[group]], verdicts[chosen[group]] = values[mask].float(), log_probs[mask].float().exp()
        shared = is_first.cumsum(0) - 1
        return embeddings.index_select(0, shared), verdicts.index_select(0, shared)
