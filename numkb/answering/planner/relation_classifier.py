"""A second opinion on one-step questions: a linear map from the whole question's vector to a step.

The planner reads words one by one. This knows what labelled questions mean by "what did X believe in".
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from numkb.answering.planner.environment import Environment
from numkb.answering.planner.reading import LinkedQuestion
from numkb.answering.planner.search import Hypothesis
from numkb.answering.planner.weak_supervision import Labelled
from numkb.kb.queries.executor import State
from numkb.kb.queries.language import Action, Op
from numkb.models.segments import MASKED
from numkb.storage.arrays import Array

FILE = "hunch.safetensors"
LEAST_QUESTIONS = 100
SHARE = 0.45
"""Of the planner's belief that a question is a plain one-step one, so much follows the classifier."""
TRIED = 4
UPDATES, RATE, DECAY, SCALE = 120, 0.05, 1e-4, 5


class RelationClassifier(NamedTuple):
    weight: Array
    bias: Array

    def save(self, folder: Path) -> None:
        save_file(self._asdict(), folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "RelationClassifier | None":
        return cls(**load_file(folder / FILE)) if (folder / FILE).exists() else None

    def added(self, programs: list[Hypothesis], question: LinkedQuestion, env: Environment) -> list[Hypothesis]:
        plain = [each for each in programs if _is_plain(each)]
        mass = sum(math.exp(each.log_probability) for each in plain)
        if mass < 0.02:
            return programs
        start = plain[0].state.history[0]
        if not len(steps := _steps_from(env, start)):
            return programs
        chances = softmax(env.embedder.encode([question.text])[0][0] @ self.weight[:, steps] + self.bias[steps])
        unspent = max(0.0, 1 - sum(math.exp(each.log_probability) for each in programs))
        added = [
            Hypothesis(math.log(SHARE * (mass + unspent) * chances[row] + 1e-12), end)
            for row in np.argsort(-chances)[:TRIED]
            if (end := _ended(env, question, start, int(steps[row])))
        ]
        kept = [
            each._replace(log_probability=each.log_probability + math.log(1 - SHARE) * _is_plain(each))
            for each in programs
        ]
        return sorted(kept + added, key=lambda each: -each.log_probability)


def fit_classifier(env: Environment, questions: Sequence[Labelled]) -> RelationClassifier | None:
    """None if too few questions are answered by one step from their first mention."""
    rewards, texts = [], []
    for labelled in (each for each in questions if each.answers and each.question.mentions):
        start = env.executor.apply(State(), Action(Op.ENTITY, 0), labelled.question.operands)
        assert start
        row = np.full(2 * env.schema.vocabulary.relations, -1, np.float32)
        for step in _steps_from(env, start).tolist():
            row[step] = labelled.f1(end) if (end := _ended(env, labelled.question, start, step)) else 0
        if row.max(initial=0) > 0:
            rewards.append(row)
            texts.append(labelled.question.text)
    if len(texts) < LEAST_QUESTIONS:
        return None
    reward, sentences = torch.from_numpy(np.stack(rewards)), torch.from_numpy(env.embedder.encode(texts)[0])
    centre = sentences.mean(0)
    weight, bias = (torch.zeros(*size, reward.shape[1], requires_grad=True) for size in ([len(centre)], []))
    optimiser = torch.optim.Adam([weight, bias], RATE)
    for _ in range(UPDATES):
        log_probs = (SCALE * (sentences - centre) @ weight + bias).masked_fill(reward < 0, MASKED).log_softmax(1)
        loss = -(log_probs + 2 * reward.clamp(min=1e-9).log()).logsumexp(1).mean() + DECAY * weight.square().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return RelationClassifier((SCALE * weight).detach().numpy(), (bias - SCALE * centre @ weight).detach().numpy())


def _is_plain(found: Hypothesis) -> bool:
    ops = [op for op, _ in found.state.program if op != Op.KIND]
    return not found.lacking and ops == [Op.ENTITY, Op.FOLLOW, Op.STOP]


def _steps_from(env: Environment, start: State) -> Array:
    valid, starts = env.action_finder.valid_actions(start.top), env.schema.vocabulary.starts
    steps: Array = valid.actions[(valid.actions < starts[Op.KIND]) & (valid.features[:, 1] > 0)] - starts[Op.FOLLOW]
    return steps


def _ended(env: Environment, question: LinkedQuestion, start: State, step: int) -> State | None:
    reached = env.executor.apply(start, Action(Op.FOLLOW, step), question.operands)
    return reached and (
        None if reached.top.mediators else env.executor.apply(reached, Action(Op.STOP), question.operands)
    )
