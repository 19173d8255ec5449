"""What every basic reasoner offers (Eq. 8 and 9), and the loss on its answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor, nn

from numkb.models.batch import Batch
from numkb.models.segments import MASKED, segment_log_softmax, segment_sum


@dataclass(frozen=True)
class Shape:
    """All that the built-in reasoners are made from. The last six are the settings of the same names."""

    width: int
    relations: int
    entity_width: int
    """The columns of `Batch.entity_vectors`."""
    dim: int
    steps: int
    stages: int
    instructions: int
    dropout: float
    both_directions: bool


class Reasoning(NamedTuple):
    entities: Tensor
    """(N, dim) An embedding of each node, given its question."""
    log_probs: Tensor
    """(N) Their exponentials sum to 1 for each question. `MASKED` for what cannot be an answer."""

    @classmethod
    def from_logits(cls, entities: Tensor, logits: Tensor, batch: Batch, barred: Tensor | None = None) -> "Reasoning":
        """A softmax over each question's nodes. Topics are no answers, and nor are those `barred` (N)."""
        barred = batch.topic if barred is None else barred | batch.topic
        log_probs = segment_log_softmax(logits.float().masked_fill(barred, MASKED), batch.owner, batch.questions)
        return cls(entities, log_probs.masked_fill(barred, MASKED))


Steer = Callable[[Reasoning], Reasoning]
"""Takes the belief after a hop, and gives the one to go on from."""


def unsteered(reasoning: Reasoning) -> Reasoning:
    return reasoning


class Reasoner(nn.Module):
    dim: int
    walk_length: int = 1
    """How often `walk` calls `steer`."""

    def forward(self, batch: Batch) -> Reasoning:
        raise NotImplementedError

    def walk(self, batch: Batch, steer: Steer) -> Reasoning:
        """As `forward`, but the belief passes through `steer` after each hop. By default only the final one does."""
        return steer(self(batch))

    def loss(self, batch: Batch, reasoning: Reasoning, answers: Tensor) -> Tensor:
        """(B) Given this reasoner's own output, and a mask (N) of the answers."""
        return answer_loss(reasoning.log_probs, answers, batch)


def answer_loss(log_probs: Tensor, answers: Tensor, batch: Batch) -> Tensor:
    """(B) KL(y‖p), with y uniform over the answers that can be reached; zero for a question with none."""
    answers = (answers & (log_probs > MASKED / 2)).float()
    count = segment_sum(answers, batch.owner, batch.questions).clamp(min=1)
    return -segment_sum(answers * log_probs.clamp(min=MASKED), batch.owner, batch.questions) / count - count.log()
