"""What speaks for and against each candidate query. The ranking's weights are fitted to these features."""

import math
import re
from collections.abc import Sequence
from typing import cast

import numpy as np
import polars as pl

from numkb.answering.base_model.column_names import Match
from numkb.answering.base_model.contradictions import contradictions
from numkb.answering.base_model.coverage import content_words, left_out, unread
from numkb.answering.base_model.parser import Parsed
from numkb.answering.base_model.reading import lacks_capital
from numkb.answering.base_model.search import Candidate
from numkb.kb.relational.database import SAMPLE
from numkb.kb.relational.executor import label
from numkb.kb.relational.language import ENTITY_KINDS, NUMERIC_KINDS, Column, Query
from numkb.kb.relational.mentions import Mention
from numkb.kb.walk import degrees
from numkb.storage.arrays import Array

_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|has|have)\b", re.I)
_OF_A_NUMBER = re.compile(
    r"(?:how (?!is|are|was|were|do|did|can|could)|when\b|(?:in )?(?:what|which) year\b|count\b)", re.I
)
_ASKING = ("what", "which")


def weighed(features: Array, weights: Sequence[float]) -> Array:
    """An older model has weights for the first features only."""
    return cast(Array, features[..., : len(weights)] @ np.array(weights))


def ranking_features(parsed: Parsed) -> Array:
    """A row for each candidate. The weights rely on this order, so a new feature goes last."""
    return np.array([list(features_of(parsed, each).values()) for each in parsed.candidates], float)


def features_of(parsed: Parsed, candidate: Candidate) -> dict[str, float]:
    reading, actions = parsed.reading, candidate.actions
    columns = [each for each in actions if isinstance(each, Column)]
    mentions = [each for each in actions if isinstance(each, Mention)]
    unnamed = [each.kind for each in columns if not reading.matches[each]]
    (words, names, values), content = unread(reading, candidate), content_words(reading)
    return {
        "log-probability": candidate.log_probability,
        "finds nothing": candidate.is_empty,
        "leaves words out": bool(left_out(reading, candidate)),
        "names of columns not read": len(names),
        "a text of the KB not read": bool(values),
        "columns not named": sum(kind not in ("entity", "name") for kind in unnamed),
        "names not asked for": unnamed.count("name"),
        "joins": sum(len(query.links) for query in candidate.query.nested()),
        "contradictions": contradictions(reading, candidate),
        "log-probability as a set": _as_a_set(parsed, candidate),
        "near misses": sum(each.how == "near" for each in mentions),
        "a less linked namesake": sum(_obscurity(parsed, each) for each in mentions if each.entities),
        "answers with its topic": _is_circular(candidate, mentions),
        "wrong form": _has_wrong_form(parsed, candidate),
        "wrong class": _has_wrong_class(parsed, candidate),
        "chosen links": actions.count("via"),
        "names without their capital": sum(lacks_capital(reading, each) for each in mentions if each.entities),
        "share of words not read": len(words) / max(len(content), 1),
        "shows a text": next(candidate.query.nested()).select[0].kind == "text",
        "what is asked for is not read": min(content, default=-1) in names,
    }


def _as_a_set(parsed: Parsed, candidate: Candidate) -> float:
    """Each action counts for being there or not, wherever it stands."""
    taken = {"start", *candidate.actions}
    return -float(np.logaddexp(0, [-logit if each in taken else logit for each, logit in parsed.needed.items()]).sum())


def _obscurity(parsed: Parsed, mention: Mention) -> float:
    def fame(each: Mention) -> float:
        return math.log1p(degrees(parsed.database.graph, np.array(each.entities[:SAMPLE])).max())

    rivals = (each for each in parsed.reading.mentions if each.entities and each.span == mention.span)
    return max(map(fame, rivals)) - fame(mention)


def _is_circular(candidate: Candidate, mentions: Sequence[Mention]) -> bool:
    query, rows = candidate.query, candidate.found
    if not (isinstance(query, Query) and isinstance(rows, pl.DataFrame)) or query.aggregates or len(query.select) > 1:
        return False
    column = query.select[0].column
    if column.kind not in (*ENTITY_KINDS, "name") or candidate.size != 1 or query.order:
        return False
    found = rows[label(column if column.kind == "link" else Column(column.owner, "entity"))]
    return any(found[0] in each.entities for each in mentions)


def _has_wrong_form(parsed: Parsed, candidate: Candidate) -> bool:
    """Yes or no for an open question, the reverse, or no number for "how" and "when"."""
    question, query = parsed.reading.question.strip(), candidate.query
    if not isinstance(query, Query):
        return (query.operation == "whether") != bool(_YES_OR_NO.match(question))
    is_numeric = any(term.kind in NUMERIC_KINDS for term in query.select)
    return bool(_YES_OR_NO.match(question) or (_OF_A_NUMBER.match(question) and not is_numeric))


def _has_wrong_class(parsed: Parsed, candidate: Candidate) -> bool:
    """Whether "which country" is answered with neither a column of that class, nor a link to it, nor its namesake."""
    reading, query = parsed.reading, next(candidate.query.nested())
    after = next((at + 1 for at, word in enumerate(reading.words[:3]) if word.text in _ASKING), None)
    asked = {each for each in reading.columns if after and reading.matches[each].get(after) == Match.WHOLE}
    classes = {each.owner for each in asked if each.kind == "entity"}
    columns = [term.column for term in query.select]
    return bool(classes) and not any(
        each in asked or (each.target if each.kind == "link" else each.owner) in classes for each in columns
    )
