"""A second opinion on one-step questions: a linear map from the whole question's vector to a step.

The planner reads words one by one. This knows what labelled questions mean by "what did X believe in".
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from numkb.answering.legacy_planner.environment import Environment
from numkb.answering.legacy_planner.programs.executor import State
from numkb.answering.legacy_planner.programs.language import Action, Op
from numkb.answering.legacy_planner.reading import LinkedQuestion
from numkb.answering.legacy_planner.search import Hypothesis
from numkb.storage.arrays import Array

FILE = "hunch.safetensors"
SHARE = 0.45
"""Of the planner's belief that a question is a plain one-step one, so much follows the classifier."""
TRIED = 4


class RelationClassifier(NamedTuple):
    weight: Array
    bias: Array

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
