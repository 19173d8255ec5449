"""Holds the planner to the comparison of a code that the question asks for.

"Which country has calling code 590" names one value. A model that has mostly seen numbers as bounds reads it as
"above 590", so the search is held to equality unless the question has a comparing word. Where each number follows such
a word, it is held to the inequalities.
"""

import re
from collections.abc import Collection

import numpy as np

from numkb.answering.legacy_planner.programs.executor import State
from numkb.answering.legacy_planner.programs.language import Op
from numkb.storage.arrays import Array
from numkb.text.determiners import is_ordinal

INEQUALITIES = (Op.ABOVE, Op.BELOW, Op.AT_LEAST, Op.AT_MOST, Op.BETWEEN)
_COMPARATIVE = "more|less|fewer|greater|larger|bigger|higher|lower|smaller|later|earlier"
_COMPARING = re.compile(
    rf"""\b(?:
        than | above | below | over | under | beneath | beyond | before | after | past | between | rang(?:es?|ing)
        | (?:exceed|surpass|beat|trail|outrank|outnumber|outstrip)(?:e?s|ed|ing)? | preced(?:es?|ing) | tops
        | excess | short\ of | at\ (?:the\ )?(?:least|most) | up\ to | minimum | maximum | (?:up|down|on)wards?
        | (?:or|and)\ (?:{_COMPARATIVE}|up|down) | (?:{_COMPARATIVE})\ (?:or|\+?\d+)
    )\b
    | [<>≤≥] | \d\+ | \d\ (?:to|through|until)\ \+?\d""",
    re.IGNORECASE | re.VERBOSE,
)


def has_comparing_word(question: str) -> bool:
    """The words are general English. A comparative alone does not count, since names such as Lower Saxony have one."""
    return _COMPARING.search(" ".join(question.split())) is not None


def _has_only_bounds(question: str) -> bool:
    before = re.findall(r"((?:\w+\s+){0,2})(?<!\S)\+?\d", question)
    return bool(before) and all(map(has_comparing_word, before))


def unasked_comparisons(state: State, question: str, codes: Collection[int]) -> list[Op]:
    """The ops that would compare a code in this state, though the question has no word for them."""
    measure = next((things.measure for things in reversed(state.stack) if things.measure), None)
    if measure is None or measure.attribute not in codes:
        return []
    equality = (Op.EQUAL,) if state.numbers and _has_only_bounds(question) else ()
    comparisons = equality if has_comparing_word(question) else INEQUALITIES
    return [*comparisons, *((Op.LARGEST, Op.SMALLEST) if state.numbers and not is_ordinal(question) else ())]


def reassign(log_probs: Array, unasked: list[Op]) -> None:
    """Gives their probability to the other comparisons, in place. An op with no argument is its own action number."""
    heirs = list(INEQUALITIES) if Op.EQUAL in unasked else [Op.EQUAL]
    log_probs[heirs] += np.logaddexp.reduce(log_probs[[*heirs, *unasked]]) - np.logaddexp.reduce(log_probs[heirs])
    log_probs[unasked] = -np.inf
