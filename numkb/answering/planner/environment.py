"""All that a planner works with on one KB."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
import torch

from numkb.answering.planner.reading import LinkedQuestion, read
from numkb.answering.planner.tensors import WIDTHS
from numkb.config.settings import PlannerSettings
from numkb.engine import checkpoints
from numkb.engine.checkpoints import Config
from numkb.kb.embedder import Embedder
from numkb.kb.lexicon import Lexicon
from numkb.kb.linker import Linker
from numkb.kb.name_index import NameIndex
from numkb.kb.queries.executor import Cutoffs, Executor
from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import SchemaIndex
from numkb.kb.queries.valid_actions import ActionFinder
from numkb.kb.vectors import SchemaVectors
from numkb.models.planner import Planner
from numkb.storage.arrays import Array
from numkb.storage.manifest import Version
from numkb.text.words import FUNCTION_WORDS

RECENT_WORDS = 20_000
NAME_WORDS = 1500
"""So many words of entities' names are embedded for pretraining. They stand in for the rest."""


class Environment:
    def __init__(self, inputs: Mapping[str, Version], embedder: Embedder, cutoffs: Cutoffs | None = None) -> None:
        self.inputs, self.embedder, self.schema = inputs, embedder, SchemaIndex(inputs)
        self.lexicon, self.executor = Lexicon(self.schema), Executor(self.schema, cutoffs)
        self.action_finder = ActionFinder(self.executor.sets)
        names = NameIndex(inputs["names"].path)
        self.linker = Linker(names, self.schema, self.lexicon.ordinary_words())
        self._rows: dict[str, int] = {}
        self._recent: dict[str, Array] = {}
        self.vectors = torch.empty(0)
        """A row for each word learnt so far."""

    def read(self, text: str, topics: Collection[int] = ()) -> LinkedQuestion:
        return read(self.schema, self.linker, text, topics)

    def learn_words(self, tokens: Iterable[str], most_names: int | None = None) -> None:
        counts = Counter(token for token in tokens if token not in self._rows)
        names = [token for token, _ in counts.most_common() if token not in self.linker.ordinary]
        wanted = [token for token in counts if token in self.linker.ordinary] + names[:most_names]
        if wanted:
            first = len(self.vectors)
            self.vectors = torch.cat([self.vectors, torch.from_numpy(self.embedder.cached(wanted))])
            self._rows |= {token: row for row, token in enumerate(wanted, first)}
            rare = names[len(names[:most_names]) :]
            self._rows |= {token: len(self.vectors) - 1 - place % (NAME_WORDS // 2) for place, token in enumerate(rare)}

    def rows(self, question: LinkedQuestion) -> list[int]:
        return [self._rows[token] for token in question.tokens]

    def vectors_of(self, tokens: Sequence[str]) -> Array:
        """Through a cache of bounded size, so that answering takes no more memory as it goes on."""
        if len(self._recent) > RECENT_WORDS:
            self._recent.clear()
        if fresh := [token for token in dict.fromkeys(tokens) if token not in self._recent]:
            self._recent |= dict(zip(fresh, self.embedder.cached(fresh), strict=True))
        return np.array([self._recent[token] for token in tokens])

    def new_planner(self, settings: PlannerSettings, seed: int, device: str) -> tuple[Planner, Config]:
        schema, stored = self.schema, SchemaVectors.load(self.inputs["embed-schema"])
        first, kinds = schema.vocabulary.starts[Op.FOLLOW], schema.kind_names
        texts = [*(name for name in schema.relation_names for _ in range(2)), *kinds, *kinds, *schema.attribute_names]
        parts = [[word for word in text.split() if word not in FUNCTION_WORDS] or text.split() for text in texts]
        rows = {word: row for row, word in enumerate(sorted({word for words in parts for word in words}))}
        spelt = [(action, rows[word]) for action, words in enumerate(parts, first) for word in words]
        width = stored.relations.shape[1]
        arguments = {"width": width, "dim": settings.dim, "dropout": settings.dropout, "sizes": schema.vocabulary.sizes}
        config = {
            "model": "planner",
            "arguments": arguments | {"words": len(rows), "spelt": len(spelt), "features": WIDTHS},
        }
        model: Planner = checkpoints.build(config, seed, device)
        of_kinds = self.embedder.cached(kinds).reshape(-1, width)
        names = np.concatenate([stored.relations.repeat(2, 0), of_kinds, of_kinds, stored.attributes])
        model.names[first:] = torch.from_numpy(names)
        model.name_words[:] = torch.from_numpy(self.embedder.cached(list(rows)))
        model.spelt[:] = torch.tensor(spelt).T
        model.centre[:] = self.vectors.mean(0)
        return model, config
