"""Finds the queries that give a question's answer."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from numkb.answering.base_model.grammar import Invalid, query_of
from numkb.answering.base_model.one_link import one_links
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.ranking import ranking_features, weighed
from numkb.answering.base_model.results import result_of
from numkb.answering.metrics import is_exact, judge
from numkb.kb.relational.executor import TooManyRows
from numkb.tasks.base_model.examples import Asked, Translated
from numkb.text.determiners import is_ordinal

LEAST_F1 = 0.4
MOST_TIED = 4


class Sought(NamedTuple):
    examples: list[Translated]
    """They fit the answer equally well, and training draws one of them at a time."""
    is_settled: bool = False
    """Whether the model's own search gave the whole answer, so that a later search would add little."""


def seek(parser: Parser, asked: Asked, beam: int) -> Sought:
    if not (parsed := parser.or_none(asked.reader, asked.question, asked.topics, beam)):
        return Sought([])
    reader, reading = asked.reader, parsed.reading
    scores = weighed(ranking_features(parsed), parser.config.ranking)
    ranked = [parsed.candidates[place] for place in np.argsort(-scores, kind="stable")]
    fits = [_fit(vars(result_of(reader.database, each.query, each.found)), asked.gold) for each in ranked]
    best, actions = max(fits), [list(ranked[int(np.argmax(fits))].actions)]
    is_settled = best == 1
    if not is_settled and asked.gold.get("answers") and not is_ordinal(asked.question):
        for each in (each.actions for each in one_links(reader, reading)):
            with suppress(Invalid, TooManyRows):
                query_of(reader.database, reading, each, check=True)
                if (fit := _fit(Translated(reader, reading, each).result(), asked.gold)) >= best:
                    best, actions = fit, [*actions * (fit == best), each]
    if best < (1 if is_ordinal(asked.question) else LEAST_F1):
        return Sought([])
    readings = [reading, reader.read(asked.question)] if asked.topics else [reading]
    examples = [Translated(reader, read, each) for each in actions[:MOST_TIED] for read in readings]
    return Sought([each for each in examples if _is_offered(each)], is_settled)


def _fit(result: Mapping[str, Any], gold: Mapping[str, Any]) -> float:
    return 1.0 if is_exact(result, gold) else judge(result["answers"], gold.get("answers", ()))[1]


def _is_offered(example: Translated) -> bool:
    """Without its topics, a question may lack a mention that its query needs."""
    offered = {*example.reading.columns, *example.reading.mentions}
    return all(isinstance(each, str) or each in offered for each in example.actions)
