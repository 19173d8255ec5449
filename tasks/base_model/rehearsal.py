"""Keeps tuning from costing the model its other answers. It is held to what it made of composed questions before."""

import math
from dataclasses import replace
from itertools import cycle

import torch
from torch import Tensor
from torch.nn import functional

from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import Reader
from numkb.engine.context import Progress
from numkb.models.device import device_of
from numkb.models.prefetch import moved
from numkb.models.trainer import Objective
from numkb.tasks.base_model.examples import Translated
from numkb.tasks.base_model.training import Batch, Batches
from numkb.tasks.prepare.questions.compose import SHARES
from numkb.tasks.prepare.questions.generate import generate

PER_KIND, BATCH_SIZE, BEAM = 6, 2, 2


class Rehearsal:
    """The targets are the model's own probabilities. Gold queries would draw it towards the frames' few wordings."""

    def __init__(self, parser: Parser, reader: Reader, seed: int, progress: Progress) -> None:
        wanted = {kind: {"train": PER_KIND} for kind in SHARES}
        rows = generate(reader.database, wanted, "composed", seed, progress, needs_topics=False)
        parsed = filter(None, (parser.or_none(reader, row["question"], beam=BEAM) for row in rows))
        examples = [Translated(reader, each.reading, list(each.candidates[0].actions)) for each in parsed]
        self._model, count = parser.model, math.ceil(len(examples) / BATCH_SIZE)
        plain = (Batches(parser.tensoriser).plain(examples[start::count]) for start in range(count))
        batches = [moved(each, device_of(self._model)) for each in plain]
        with torch.no_grad():
            self._targets = cycle([(each, self._outputs(each)) for each in batches])

    def added_to(self, goal: Objective[Batch]) -> Objective[Batch]:
        return replace(goal, loss=lambda batch: goal.loss(batch) + self._drift())

    def _drift(self) -> Tensor | float:
        """The cross-entropy from the untuned model, for a question of the next batch."""
        if not (target := next(self._targets, None)):
            return 0.0
        batch, (old_steps, old_words) = target
        steps, words = self._outputs(batch)
        marks = functional.binary_cross_entropy_with_logits(words, old_words.sigmoid(), reduction="sum")
        return (marks - (old_steps.exp() * steps).sum()) / len(batch.actions)

    def _outputs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """With no dropout: each step's log-probabilities, and each word's mark."""
        was_training = self._model.training
        encoded = self._model.eval().encode(batch.inputs)
        steps = self._model(encoded, batch.actions.clamp(min=0))[:, :-1]
        self._model.train(was_training)
        words = encoded.missing[:, 1 : 1 + batch.missing.shape[1]]
        return steps[batch.actions[:, 1:] >= 0], words[batch.missing >= 0]
