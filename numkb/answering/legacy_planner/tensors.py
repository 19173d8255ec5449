"""Puts read questions, and the states of their programs, into the planner's tensors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from numkb.answering.legacy_planner.network import Questions, Situations
from numkb.answering.legacy_planner.programs.executor import State, allowed
from numkb.answering.legacy_planner.programs.language import MOST_MENTIONS, Action, Op
from numkb.answering.legacy_planner.programs.valid_actions import FEATURES, ActionFinder, ValidActions
from numkb.answering.legacy_planner.reading import (
    KINDS,
    POINTERS,
    WORD_FEATURES,
    LinkedQuestion,
    kind_rows,
)
from numkb.storage.arrays import Array

SITUATION_FEATURES = 10


class Situation(NamedTuple):
    previous: int
    kinds: list[int]
    features: list[float]
    ops: tuple[Op, ...]
    pointers: Array
    valid: ValidActions | None


def situation_of(state: State, question: LinkedQuestion, action_finder: ActionFinder) -> Situation:
    ops, free = allowed(state), np.count_nonzero(question.pointer_features, axis=1) > 0
    for op, argument in state.program:
        if op in (Op.ENTITY, Op.NUMBER):
            row = argument + MOST_MENTIONS * (op == Op.NUMBER)
            free &= ~question.spans[:, question.spans[row]].any(1)
            free[row] = False
    previous = action_finder.schema.vocabulary.number(state.action or Action(Op.STOP))
    if not state.stack:
        return Situation(previous, [0] * KINDS, [0] * SITUATION_FEATURES, ops, free, None)
    top, size = state.top, len(state.top.nodes)
    features = [1, size == 0, size == 1, math.log1p(size) / 5, len(state.stack) > 1, state.stack[0].measure is not None]
    features += [
        top.measure is not None,
        len(state.numbers),
        top.mediators,
        bool(top.kinds and top.shares.get(top.kinds[0], 1) < 0.95),
    ]
    return Situation(
        previous,
        kind_rows(top.kinds),
        features,
        ops,
        free,
        action_finder.valid_actions(top) if Op.FOLLOW in ops else None,
    )


def questions_of(questions: Sequence[LinkedQuestion], rows: Sequence[Sequence[int]]) -> Questions:
    """`rows` stand for each one's words. `vectors` is left for the caller."""
    size = len(questions), max(len(each.words) for each in questions)
    words, features = np.zeros(size, np.int64), np.zeros((*size, WORD_FEATURES), np.float32)
    spans = np.zeros((size[0], POINTERS, size[1]), np.float32)
    for place, (question, own) in enumerate(zip(questions, rows, strict=True)):
        words[place, : len(own)], features[place, : len(own)] = own, question.word_features
        spans[place, :, : len(own)] = question.spans
    arrays = [
        np.empty(0, np.float32),
        words,
        np.array([len(each) for each in rows]),
        features,
        spans,
        np.array([each.pointer_features for each in questions], np.float32),
        np.array([each.pointer_kinds for each in questions], np.int64),
    ]
    return Questions(*map(torch.from_numpy, arrays))


def situations_of(programs: Sequence[Sequence[Situation]], first_step: int) -> Situations:
    """Shorter programs are padded with their last situation, less its offers."""
    length = max(map(len, programs))
    flat = [
        each
        for program in programs
        for each in (*program, *[program[-1]._replace(valid=None)] * (length - len(program)))
    ]
    ops = np.zeros((len(flat), len(Op)), np.bool_)
    for row, each in zip(ops, flat, strict=True):
        row[list(each.ops)] = True
    dense = [
        np.array([each.previous for each in flat]),
        np.array([each.kinds for each in flat]),
        np.array([each.features for each in flat], np.float32),
        ops,
        np.array([each.pointers for each in flat]),
    ]
    valid_sets = {place: each.valid for place, each in enumerate(flat) if each.valid}
    places = np.repeat(np.array(list(valid_sets), np.int64), [len(each.actions) for each in valid_sets.values()])
    actions = np.concatenate([np.empty(0, np.int64), *(each.actions for each in valid_sets.values())])
    features = np.concatenate(
        [np.empty((0, len(FEATURES)), np.float16), *(each.features for each in valid_sets.values())]
    )
    leads = [
        (place, kind, first_step + step) for place, each in valid_sets.items() for kind, step in each.leads.items()
    ]
    arrays = [each.reshape(len(programs), length, *each.shape[1:]) for each in dense]
    arrays += [np.stack([places, actions]), features, np.array(leads, np.int64).reshape(-1, 3).T]
    return Situations(*map(torch.from_numpy, arrays))
