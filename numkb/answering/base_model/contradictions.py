"""The parts of a query that go against the question's words."""

import re
from itertools import pairwise

from numkb.answering.base_model.grammar import COMPARISONS
from numkb.answering.base_model.reading import Reading
from numkb.answering.base_model.search import Candidate
from numkb.kb.relational.language import Query
from numkb.kb.relational.mentions import Mention

_CUES = {
    ">=": r"at least|(?:no|not) (?:less|fewer|lower|earlier) than|# or (?:more|after|later|above|over|higher|greater)",
    "<=": r"at most|up to|(?:no|not) (?:more|higher|later) than|# or (?:less|fewer|before|earlier|below|under|lower)",
    ">": r"(?:more|greater|higher|larger|bigger|later) than|above|over|after|exceed\w*",
    "<": r"(?:less|fewer|lower|smaller|earlier) than|below|under|before",
}
"""The words before a number, which is `#`, or after it. The first that fit count."""
_FILLER = r"(?:the )?(?:year|age) (?:of )?#"
_ASKING = {
    "count": r"how (?:many|much|often|big)|num|count\b|total|amount|frequen|times|\bno\b",
    "mean": r"aver|mean|avg|typical",
    "minimum": r"min|st\b|range",
    "maximum": r"max|st\b|range|top|peak|record",
}


def contradictions(reading: Reading, candidate: Candidate) -> int:
    """How many comparisons with a number go against the words beside it, as `<` does against "at least".

    An aggregate that is shown, though no word asks for it, counts too.
    """
    count, words = 0, [word.text for word in reading.words]
    for operator, mention in pairwise(candidate.actions):
        if operator in COMPARISONS and isinstance(mention, Mention) and mention.how == "quantity":
            start, stop = mention.span
            around = re.sub(_FILLER, "#", " ".join([*words[:start], "#", *words[stop : stop + 2]]))
            said = (sign for sign, cue in _CUES.items() if re.search(rf"\b(?:{cue}) #|(?=#)(?:{cue})", around))
            count += next(said, operator) != operator
    if isinstance(query := candidate.query, Query):
        count += sum(
            not re.search(_ASKING[each], " ".join(words)) for _, each in query.select if each and each in _ASKING
        )
    return count
