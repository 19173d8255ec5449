"""A tuned model's second opinion on one-link queries: a linear score for each named entity with each of its links.

It learns in seconds what a KB's own questions mean by "what did X believe in", among hundreds of relations.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from numkb.answering.base_model.grammar import query_of
from numkb.answering.base_model.one_link import OneLink, is_one_link, one_links
from numkb.answering.base_model.reading import Reader, Reading
from numkb.answering.base_model.search import Decoded
from numkb.kb.relational.language import Program
from numkb.kb.walk import degrees
from numkb.text.words import FUNCTION_WORDS

FILE = "relation_classifier.safetensors"
SHARE = 0.8
"""Of the decoder's belief that a question asks for one link, so much follows the classifier."""
LEAST_BELIEF = 0.02
TRIED = 4
_CONTEXT_SCALE = 3.0
WordVector = Callable[[str], Tensor]


class Options(NamedTuple):
    """A row for each one-link query."""

    edge_types: Tensor
    contexts: Tensor
    """The question's words outside the name, and a constant."""
    features: Tensor


def options_of(reader: Reader, reading: Reading, links: Sequence[OneLink], vector: WordVector) -> Options:
    words, database = [word.text for word in reading.words], reader.database
    vectors = torch.stack(list(map(vector, words)))
    is_content = torch.tensor([word not in FUNCTION_WORDS for word in words])
    contexts, features = [], []
    for each in links:
        (start, stop), how, outside = each.mention.span, each.mention.how, torch.ones(len(words), dtype=torch.bool)
        outside[start:stop] = False
        context = functional.normalize(vectors[outside].sum(0), dim=0)
        contexts.append(functional.pad(_CONTEXT_SCALE * context, (0, 1), value=1))
        name = torch.stack(list(map(vector, reader.names[each.link] or [""])))
        likeness = float((vectors @ name.T).amax(1).mul(outside & is_content).max())
        sizes = degrees(database.graph, np.array(each.mention.entities[:1])).max(), len(each.ends(database))
        of_name = how == "near", how == "other name", stop - start, start / len(words)
        features.append([*of_name, *(math.log1p(size) / 2 for size in sizes), 3 * likeness])
    return Options(torch.tensor([each.edge_type for each in links]), torch.stack(contexts), torch.tensor(features))


class RelationClassifier(NamedTuple):
    edge_types: Tensor
    """Those that the training questions asked for, in order."""
    by_context: Tensor
    """A row for each of them."""
    by_feature: Tensor

    def save(self, folder: Path) -> None:
        save_file({name: each.detach() for name, each in self._asdict().items()}, folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> "RelationClassifier | None":
        return cls(**load_file(folder / FILE)) if (folder / FILE).exists() else None

    def scores(self, options: Options) -> Tensor:
        rows = torch.searchsorted(self.edge_types, options.edge_types).clamp(max=len(self.edge_types) - 1)
        is_known = self.edge_types[rows] == options.edge_types
        by_context = (options.contexts * functional.embedding(rows, self.by_context)).sum(1)
        return is_known * by_context + options.features @ self.by_feature

    def mixed(self, decoded: list[Decoded], reader: Reader, reading: Reading, vector: WordVector) -> list[Decoded]:
        """The decoder's queries and its own, the likeliest first. What the beam left unspent counts as one link."""
        beliefs, actions = defaultdict[Program, float](float), {each.query: each.actions for each in reversed(decoded)}
        for each in decoded:
            beliefs[each.query] += math.exp(each.log_probability)
        plain = [query for query in beliefs if is_one_link(actions[query])]
        belief = sum(map(beliefs.__getitem__, plain)) + max(0.0, 1 - sum(beliefs.values()))
        if belief < LEAST_BELIEF or not (links := list(one_links(reader, reading))):
            return decoded
        beliefs |= {query: (1 - SHARE) * beliefs[query] for query in plain}
        chances = self.scores(options_of(reader, reading, links, vector)).softmax(0)
        for place in chances.argsort(descending=True, stable=True)[:TRIED].tolist():
            actions.setdefault(query := query_of(reader.database, reading, links[place].actions), links[place].actions)
            beliefs[query] += SHARE * belief * float(chances[place])
        mixed = (Decoded(math.log(each), query, actions[query]) for query, each in beliefs.items() if each)
        return sorted(mixed, key=lambda each: -each.log_probability)
