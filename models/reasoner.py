"""What every basic reasoner offers (Eq. 8 and 9), and the loss on its answers."""

from typing import NamedTuple

from torch import Tensor, nn

from numkb.models.batch import Batch
from numkb.models.segments import MASKED, segment_sum


class Reasoning(NamedTuple):
    entities: Tensor
    """(N, dim) An embedding of each node, given its question."""
    log_probs: Tensor
    """(N) Their exponentials sum to 1 for each question. About `MASKED` for what cannot be an answer."""


class Reasoner(nn.Module):
    dim: int

    def forward(self, batch: Batch) -> Reasoning:
        raise NotImplementedError


def answer_loss(log_probs: Tensor, answers: Tensor, batch: Batch) -> Tensor:
    """(B) KL(y‖p), with y uniform over the answers that can be reached; zero for a question with none."""
    answers = (answers & (log_probs > MASKED / 2)).float()
    count = segment_sum(answers, batch.owner, batch.questions).clamp(min=1)
    return -segment_sum(answers * log_probs, batch.owner, batch.questions) / count - count.log()
