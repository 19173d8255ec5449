"""Finds a question's likeliest programs by beam search, running each action as it is chosen."""

from typing import NamedTuple

import numpy as np
import torch

from numkb.answering.legacy_planner.code_comparisons import reassign, unasked_comparisons
from numkb.answering.legacy_planner.environment import Environment
from numkb.answering.legacy_planner.network import Memory, Planner, Questions, Reading, Situations
from numkb.answering.legacy_planner.programs.executor import State
from numkb.answering.legacy_planner.programs.language import MOST_ACTIONS, Action, Op
from numkb.answering.legacy_planner.reading import LinkedQuestion
from numkb.answering.legacy_planner.tensors import Situation, questions_of, situation_of, situations_of
from numkb.models.device import device_of

BEAM = 6
MARGIN = 6.0
"""A program is dropped once its log-probability is so far below the best."""


class Hypothesis(NamedTuple):
    log_probability: float
    state: State
    lacking: Action | None = None
    """An action that the model chose, but that cannot be done on these entities. The program ends before it."""


class BeamSearch:
    def __init__(self, model: Planner, env: Environment) -> None:
        self.model, self.env, self.device = model.eval(), env, device_of(model)
        with torch.no_grad():
            self.schema = model.schema()

    @torch.no_grad()
    def search(self, question: LinkedQuestion) -> list[Hypothesis]:
        """Ended programs, the likeliest first."""
        env, vocabulary, operands = self.env, self.env.schema.vocabulary, question.operands
        tensors = questions_of([question], [range(len(question.tokens))])
        tensors = tensors._replace(vectors=torch.from_numpy(env.words.of(question.tokens)))
        reading = self.model.read(Questions(*(each.to(self.device) for each in tensors)), self.schema)
        memory, alive, ended, floor = self.model.start(reading), [Hypothesis(0.0, State())], [], -40.0
        for _ in range(MOST_ACTIONS):
            situations = [situation_of(each.state, question, env.action_finder) for each in alive]
            batch = situations_of([[each] for each in situations], vocabulary.starts[Op.FOLLOW])
            repeated = Reading(*(each.expand(len(alive), *each.shape[1:]) for each in reading))
            log_probs, _, memory = self.model(
                repeated, self.schema, Situations(*(each.to(self.device) for each in batch)), memory
            )
            scores = log_probs[:, 0].cpu().numpy() + np.array([each.log_probability for each in alive])[:, None]
            unasked = [unasked_comparisons(each.state, question.text, env.schema.catalogue.codes.ids) for each in alive]
            for own_scores, situation, ops in zip(scores, situations, unasked, strict=True):
                if ops and Op.EQUAL in situation.ops:
                    reassign(own_scores, ops)
            rows: list[int] = []
            kept: list[Hypothesis] = []
            for place in np.argsort(-scores, axis=None)[: 3 * BEAM].tolist():
                row, number = divmod(place, scores.shape[1])
                score, action, before = float(scores[row, number]), vocabulary.action(number), alive[row].state
                if len(kept) == BEAM or score < max(floor, kept[0].log_probability - MARGIN if kept else floor):
                    break
                possible = action.op not in unasked[row] and _possible(situations[row], action, number)
                state = env.executor.apply(before, action, operands) if possible else None
                if state is None:
                    ended.append(Hypothesis(score, before, action))
                elif state.ended:
                    ended.append(Hypothesis(score, state))
                    floor = max(floor, score - MARGIN)
                else:
                    rows.append(row)
                    kept.append(Hypothesis(score, state))
            if not (alive := kept):
                break
            memory = Memory(*(each[rows] for each in memory))
        return sorted(ended, key=lambda each: -each.log_probability)


def _possible(situation: Situation, action: Action, number: int) -> bool:
    return (
        situation.valid is None
        or action.op not in (Op.FOLLOW, Op.KIND, Op.MEASURE)
        or number in situation.valid.actions
    )
