"""Keeps the planner from ordering codes where the question does not ask for it.

"Which country has calling code 590" names one value. A model that has mostly seen numbers as bounds reads it as
"above 590", so the search is held to equality unless the question has a comparing word.
"""

import re
from collections.abc import Collection

import numpy as np

from numkb.kb.queries.executor import State
from numkb.kb.queries.language import Op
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


def unasked_orderings(state: State, question: str, codes: Collection[int]) -> list[Op]:
    """The ops that would order a code in this state, though the question has no word for them."""
    measure = next((things.measure for things in reversed(state.stack) if things.measure), None)
    if measure is None or measure.attribute not in codes:
        return []
    inequalities = () if has_comparing_word(question) else INEQUALITIES
    return [*inequalities, *((Op.LARGEST, Op.SMALLEST) if state.numbers and not is_ordinal(question) else ())]


def prefer_equality(log_probs: Array, orderings: list[Op]) -> None:
    """Gives the probability of these ops to `EQUAL`, in place. An op with no argument is its own action number."""
    log_probs[Op.EQUAL] = np.logaddexp.reduce(log_probs[[Op.EQUAL, *orderings]])
    log_probs[orderings] = -np.inf
