"""From a question to its candidate queries."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from numkb.answering.base_model.age import is_backwards
from numkb.answering.base_model.grammar import Action
from numkb.answering.base_model.reading import Reader, Reading
from numkb.answering.base_model.relation_classifier import RelationClassifier
from numkb.answering.base_model.search import BEAM, Candidate, decode, executed
from numkb.answering.base_model.tensors import Tensoriser, batch_of
from numkb.answering.base_model.weights import Config
from numkb.kb.relational.database import Database
from numkb.kb.relational.executor import TooManyRows
from numkb.kb.relational.language import NUMERIC_KINDS, Column, Program
from numkb.models.device import pick_device
from numkb.models.prefetch import moved
from numkb.models.query_model import QueryModel

_KNOWN = -5.0
"""The most that the logit of a word in `Config.known` may be."""


@dataclass(frozen=True)
class Parsed:
    database: Database
    reading: Reading
    candidates: list[Candidate]
    missing: list[float]
    """For each word, the logit that it asks for something that the KB lacks."""
    needed: Mapping[Action, float]
    """For each action, the logit that the query has it."""


class Parser:
    """One serves any number of KBs."""

    def __init__(self, config: Config, model: QueryModel, tokenizer: Tokenizer, device: str = "auto") -> None:
        self.config, self._device = config, pick_device(device)
        self.model, self.tensoriser = model.to(self._device), Tensoriser(tokenizer)
        self.classifier: RelationClassifier | None = None
        self.word_vector = lru_cache(maxsize=1 << 14)(self._word_vector)

    @cached_property
    def _mean_piece(self) -> Tensor:
        return self.model.encoder.pieces.mean(0)

    @torch.inference_mode(False)
    def _word_vector(self, word: str) -> Tensor:
        pieces = self.model.encoder.pieces[self.tensoriser.tokens(word)]
        return functional.normalize(pieces.mean(0) - self._mean_piece, dim=0).detach().cpu()

    def or_none(self, reader: Reader, question: str, topics: Sequence[int] = (), beam: int = BEAM) -> Parsed | None:
        """For callers to whom a likeliest query that is too large is as good as none."""
        with suppress(TooManyRows):
            return self(reader, question, topics, beam)
        return None

    @torch.inference_mode()
    def __call__(self, reader: Reader, question: str, topics: Sequence[int] = (), beam: int = BEAM) -> Parsed | None:
        reading = reader.read(question, topics)
        if not reading.words or not reading.columns:
            return None
        example = self.tensoriser(reader, reading)
        encoded = self.model.encode(moved(batch_of([example.inputs]), self._device))
        decoded = decode(self.model, encoded, example, database := reader.database, reading, beam)
        if self.classifier:
            decoded = self.classifier.mixed(decoded, reader, reading, self.word_vector)
        sound = [each for each in decoded if not (is_backwards(database, question, each.query) or _is_idle(each.query))]
        candidates = executed(database, sound)
        logits = zip(reading.words, encoded.missing[0, 1:].tolist(), strict=False)
        missing = [min(logit, _KNOWN) if word.text in self.config.known else logit for word, logit in logits]
        needed = dict(zip(example.actions, encoded.needed[0].tolist(), strict=True))
        return Parsed(database, reading, candidates, missing, needed) if candidates else None


def _is_idle(program: Program) -> bool:
    """Whether it has a count that is always 1: of a column for each of its values, or of a number for each owner."""
    return any(
        column in query.keys or (column.kind in NUMERIC_KINDS and Column(column.owner, "entity") in query.keys)
        for query in program.nested()
        for column, aggregate in query.terms
        if aggregate == "count"
    )
