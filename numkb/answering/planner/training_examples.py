"""A question with a program to imitate, and the loss on bundles of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from numkb.answering.planner.environment import Environment
from numkb.answering.planner.reading import LinkedQuestion
from numkb.answering.planner.tensors import Situation, questions_of, situation_of, situations_of
from numkb.kb.queries.executor import State
from numkb.kb.queries.language import MOST_MENTIONS, Action, Op
from numkb.models.planner import Planner, Questions, Situations

SWAPPED, SWAPPED_FILLER = 0.025, 0.08
"""The share of words that are swapped for others in training, and of those known to express no action."""
ATTENTION = 0.3
"""The weight of attending to the words that express each action."""
SORTED_BUNDLES = 12
"""So many bundles' examples are sorted by length together, which saves padding and keeps each bundle mixed."""


class TrainingExample(NamedTuple):
    question: LinkedQuestion
    situations: list[Situation]
    actions: list[int]
    owners: Sequence[int] = ()
    """For each word, a bit for each action that it expresses. Given questions have none."""
    weight: float = 1.0


class Bundle(NamedTuple):
    questions: Questions
    situations: Situations
    actions: Tensor
    """(B, L) −1 past a program's end."""
    owners: Tensor
    weights: Tensor


def example_of(env: Environment, question: LinkedQuestion, end: State, owners: Sequence[int] = ()) -> TrainingExample:
    situations = [situation_of(state.before, question, env.action_finder) for state in end.history if state.before]
    return TrainingExample(question, situations, list(map(env.schema.vocabulary.number, end.program)), owners)


def composed_example(env: Environment, row: dict[str, Any], with_topics: bool) -> TrainingExample | None:
    """Its topics are given if `with_topics`, or if they cannot be found. None if it cannot be read as it was meant."""
    program = [Action(Op[name], argument) for name, argument in zip(row["actions"], row["arguments"], strict=True)]
    topics = [argument for op, argument in program if op == Op.ENTITY]
    if row["hidden"] and not with_topics:
        program, row = [Action(Op.GIVE_UP)], row | {"owners": [owner & 1 for owner in row["owners"]]}
    for given in [topics] if with_topics else [[], topics]:
        question = env.read(row["question"], given)
        pointed = [
            _pointed(question, action, [owner >> place & 1 for owner in row["owners"]])
            for place, action in enumerate(program)
        ]
        if all(pointed) and (end := env.executor.run([each for each in pointed if each], question.operands)):
            example = example_of(env, question, end, row["owners"])
            first = env.schema.vocabulary.starts[Op.ENTITY]
            pointers = zip(example.situations, example.actions, end.program, strict=True)
            if all(
                op in each.ops and (op not in (Op.ENTITY, Op.NUMBER) or each.pointers[number - first])
                for each, number, (op, _) in pointers
            ):
                return example
    return None


def _pointed(question: LinkedQuestion, action: Action, own_words: list[int]) -> Action | None:
    """The action with a pointer to its words, in place of an entity's id or a number's place in the program."""
    if action.op not in (Op.ENTITY, Op.NUMBER):
        return action
    overlap = (question.spans * (2 * np.array(own_words) - 1)).sum(1)
    if action.op == Op.NUMBER:
        best = int(overlap[MOST_MENTIONS:].argmax())
        return Action(Op.NUMBER, best) if overlap[MOST_MENTIONS + best] > 0 else None
    rows = [
        row
        for row, mention in enumerate(question.mentions)
        if action.argument in mention.entities and overlap[row] >= 0
    ]
    return Action(Op.ENTITY, max(rows, key=lambda row: overlap[row])) if rows else None


def bundle_of(env: Environment, examples: Sequence[TrainingExample]) -> Bundle:
    questions = questions_of(
        [each.question for each in examples], [env.words.rows(each.question.tokens) for each in examples]
    )
    situations = situations_of([each.situations for each in examples], env.schema.vocabulary.starts[Op.FOLLOW])
    actions, owners = np.full(situations.previous.shape, -1), np.zeros(questions.words.shape, np.int64)
    for row, example in enumerate(examples):
        actions[row, : len(example.actions)], owners[row, : len(example.owners)] = example.actions, example.owners
    weights = torch.tensor([each.weight for each in examples])
    return Bundle(questions, situations, torch.from_numpy(actions), torch.from_numpy(owners), weights)


def bundles_of(
    env: Environment, examples: Sequence[TrainingExample], size: int, rng: np.random.Generator
) -> list[Bundle]:
    shuffled, bundles = [examples[row] for row in rng.permutation(len(examples))], []
    for start in range(0, len(shuffled), size * SORTED_BUNDLES):
        chunk = sorted(
            shuffled[start : start + size * SORTED_BUNDLES],
            key=lambda each: 3 * len(each.actions) + len(each.question.words),
        )
        bundles += [bundle_of(env, chunk[first : first + size]) for first in range(0, len(chunk), size)]
    return bundles


def with_vectors(bundle: Bundle, vectors: Tensor, rng: np.random.Generator | None = None) -> Bundle:
    """With `rng`, a few words are swapped for any others, so that the planner copes with unknown ones."""
    words = bundle.questions.words.numpy()
    if rng:
        owners = bundle.owners.numpy()
        rates = np.where((owners == 0) & owners.any(1, keepdims=True), SWAPPED_FILLER, SWAPPED)
        words = np.where(rng.random(words.shape) < rates, rng.integers(len(vectors), size=words.shape), words)
    rows, places = map(torch.from_numpy, np.unique(words, return_inverse=True))
    return bundle._replace(questions=bundle.questions._replace(vectors=vectors[rows], words=places.view(words.shape)))


def replayed(model: Planner, bundle: Bundle) -> tuple[Tensor, Tensor, Tensor]:
    """(B) each: the log-probability of the program, whether each action is the likeliest, and the attention's loss."""
    schema = model.schema()
    reading = model.read(bundle.questions, schema)
    log_probs, attention, _ = model(reading, schema, bundle.situations, model.start(reading))
    there = bundle.actions >= 0
    chosen = log_probs.gather(2, bundle.actions.clamp(min=0)[..., None]).squeeze(2) * there
    own = bundle.owners[:, None] >> torch.arange(there.shape[1], device=there.device)[:, None] & 1
    strayed = -((attention * own).sum(2) + 1e-4).log() * own.any(2) * there
    return chosen.sum(1), ((log_probs.argmax(2) == bundle.actions) | ~there).all(1), strayed.sum(1)


def loss_on(model: Planner, bundle: Bundle) -> Tensor:
    log_probs, _, strayed = replayed(model, bundle)
    return (bundle.weights * (ATTENTION * strayed - log_probs)).mean()
