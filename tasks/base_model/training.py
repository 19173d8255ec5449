"""The base model's objective: imitate the actions, and mark the words that ask for what has been taken away."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from numkb.answering.base_model.column_names import Match
from numkb.answering.base_model.reading import MOST_COLUMNS
from numkb.answering.base_model.relevance import nearest
from numkb.answering.base_model.tensors import Tensoriser, batch_of
from numkb.kb.relational.language import Column
from numkb.kb.relational.mentions import Mention
from numkb.models.device import device_of
from numkb.models.prefetch import moved
from numkb.models.query_model import Inputs, QueryModel
from numkb.models.trainer import Objective
from numkb.tasks.base_model.examples import Translated
from numkb.tasks.base_model.variation import with_chance_matches, with_synonyms

ENCODER_SHARE = 0.2
"""Of the learning rate."""
UNANSWERABLE = 0.08
NOISY, REWORDED = 0.25, 0.4
SET_WEIGHT = 0.3
SCHEMA_SIZES = (14, 18, 22, 26, 34, MOST_COLUMNS)
"""A batch's schemas are thinned out to one of these, which also makes training quicker."""
_IGNORED = -100


class Batch(NamedTuple):
    inputs: Inputs
    actions: Tensor
    """From "start" on. An unanswerable question has no others."""
    missing: Tensor
    """For each word, 1 if it asks for what is missing, and else 0."""


class Removal(NamedTuple):
    """What to take away so that a question has no answer, and the words that then ask for nothing."""

    columns: set[Column]
    mentions: set[Mention]
    words: set[int]


def removals(example: Translated) -> list[Removal]:
    """A needed column that the question names, or a needed value, with its namesakes."""
    reading, found = example.reading, []
    needed = [each for each in example.actions if isinstance(each, Mention) and each.column and each.how != "offered"]
    joins = {link for word, link in pairwise(example.actions) if word == "via"}
    for action in dict.fromkeys(example.actions):
        if isinstance(action, Column) and action.kind not in ("entity", "name") and action not in joins:
            words = {place for place, match in reading.matches[action].items() if match >= Match.WORD}
            alike = {each for each in reading.columns if example.reader.names[each] == example.reader.names[action]}
            values = {place for each in needed if each.column == action for place in range(*each.span)}
            if words | values and all(each.kind != "entity" for each in alike):
                found.append(Removal(alike, set(), words | values))
        elif isinstance(action, Mention) and action in needed:
            words = set(range(*action.span))
            found.append(
                Removal(set(), {m for m in reading.mentions if m.column and words & set(range(*m.span))}, words)
            )
    return found


class Batches:
    def __init__(self, tensoriser: Tensoriser) -> None:
        self._tensoriser = tensoriser

    def varied(self, questions: Sequence[Sequence[Translated]], rng: np.random.Generator) -> Batch:
        size, rows = int(rng.choice(SCHEMA_SIZES)), []
        for wordings in questions:
            example = wordings[int(rng.integers(len(wordings)))]
            possible = removals(example) if rng.random() < UNANSWERABLE else []
            removal = possible[rng.integers(len(possible))] if possible else Removal(set(), set(), set())
            columns = _shuffled(_kept(example, size, removal.columns, rng), rng)
            if rng.random() < REWORDED:
                example = with_synonyms(example, columns, rng)
            if rng.random() < NOISY and not (removal.words or example.missing):
                example = with_chance_matches(example, columns, rng)
            rows.append(self._row(example, columns, removal))
        return _stacked(rows)

    def plain(self, examples: Sequence[Translated]) -> Batch:
        nothing = Removal(set(), set(), set())
        return _stacked([self._row(each, _kept(each, MOST_COLUMNS, set(), None), nothing) for each in examples])

    def _row(self, example: Translated, columns: Sequence[Column], removal: Removal) -> Batch:
        reading = example.reader.narrowed(example.reading, columns, removal.mentions)
        inputs, actions = self._tensoriser(example.reader, reading)
        taken = [actions.index(each) for each in ["start", *([] if removal.words else example.actions)]]
        missing = [float(place in removal.words | example.missing) for place in range(len(reading.words))]
        return Batch(inputs, torch.tensor(taken), torch.tensor(missing))


def _kept(example: Translated, size: int, removed: set[Column], rng: np.random.Generator | None) -> list[Column]:
    pointed = (each.column if isinstance(each, Mention) else each for each in example.actions)
    needed = {each for each in pointed if isinstance(each, Column)}
    relevance = example.reader.relevance(example.reading)
    relevance |= dict.fromkeys(sorted(needed - relevance.keys()), 0.0)  # A large schema is scored only in part.
    noise = rng.gumbel(size=len(relevance)) if rng else np.zeros(len(relevance))
    scores = {
        column: score + luck + 100 * (column in needed)
        for (column, score), luck in zip(relevance.items(), noise, strict=True)
        if column not in removed
    }
    return nearest(scores, max(size, 3 * len(needed)))


def _shuffled(columns: Sequence[Column], rng: np.random.Generator) -> list[Column]:
    """The classes always, and in half of the schemas each class's columns too."""
    classes, within = [list(each) for _, each in groupby(columns, lambda column: column.owner)], rng.random() < 0.5
    return [
        classes[number][place]
        for number in rng.permutation(len(classes))
        for place in [0, *1 + (rng.permutation if within else np.arange)(len(classes[number]) - 1)]
    ]


def _stacked(rows: Sequence[Batch]) -> Batch:
    inputs, actions, missing = zip(*rows, strict=True)
    return Batch(batch_of(inputs), *(pad_sequence(list(each), True, _IGNORED) for each in (actions, missing)))


def losses(model: QueryModel, batch: Batch) -> Tensor:
    """For each question: of its actions in order, of the words that are marked, and of its actions as a set."""

    def summed(logits: Tensor, labels: Tensor, counts: Tensor) -> Tensor:
        return (functional.binary_cross_entropy_with_logits(logits, labels, reduction="none") * counts).sum(1)

    encoded, taken = model.encode(batch.inputs), batch.actions.clamp(min=0)
    imitation = functional.nll_loss(
        model(encoded, taken)[:, :-1].transpose(1, 2), batch.actions[:, 1:], reduction="none"
    )
    words = encoded.missing[:, 1 : 1 + batch.missing.shape[1]]
    is_real = functional.pad(batch.inputs.candidates[..., 1] > 0, (model.sizes.keywords, 0), value=True)
    is_taken = torch.zeros_like(encoded.needed).scatter(1, taken, 1)
    return torch.stack(
        [
            imitation.sum(1),
            summed(words, batch.missing.clamp(min=0), batch.missing != _IGNORED),
            SET_WEIGHT * summed(encoded.needed, is_taken, is_real & taken.any(1, keepdim=True)),
        ]
    )


def objective(
    model: QueryModel, batches: Batches, train: Sequence[Sequence[Translated]], dev: Sequence[Translated]
) -> Objective[Batch]:
    """The dev score is the share of questions in which every action is the likeliest, given those before it."""
    by_size = sorted(dev, key=lambda each: len(each.reading.columns))
    held = [batches.plain(by_size[start : start + 16]) for start in range(0, len(dev), 16)]

    def collate(numbers: NDArray[np.int64], rng: np.random.Generator) -> Batch:
        return batches.varied([train[number] for number in numbers], rng)

    def loss(batch: Batch) -> Tensor:
        return losses(model, batch).sum(0).mean()

    def dev_score() -> float:
        right = 0
        for batch in (moved(each, device_of(model)) for each in held):
            best = model(model.encode(batch.inputs), batch.actions.clamp(min=0))[:, :-1].argmax(-1)
            right += int(((best == batch.actions[:, 1:]) | (batch.actions[:, 1:] == _IGNORED)).all(1).sum())
        return right / max(len(dev), 1)

    lengths = np.array([3 * min(len(each[0].reading.columns), 32) + len(each[0].reading.words) for each in train])
    return Objective(len(train), collate, loss, dev_score, lengths, 0.01, (model.encoder, ENCODER_SHARE))
