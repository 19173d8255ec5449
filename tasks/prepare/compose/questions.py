"""The kinds of composed question."""

from collections.abc import Callable

from numkb.tasks.prepare.compose.comparisons import compare_with_entity, compare_with_number
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.extremes import named_extreme
from numkb.tasks.prepare.compose.groups import first_hop, inside, roles_of_all
from numkb.tasks.prepare.compose.recipes import (
    all_of_a_kind,
    candidates,
    excepting,
    linking,
    major_ones,
    past_winner,
    ranked_mediators,
    ranked_twice,
    two_hops,
)
from numkb.tasks.prepare.compose.sentences import ask, asking_for, asking_rank, count, several, total, value
from numkb.tasks.prepare.compose.unanswerable import unanswerable

KINDS: dict[str, tuple[float, Callable[[Draft], str]]] = {
    "1-hop": (12, asking_for({first_hop: 20, all_of_a_kind: 0.5, roles_of_all: 0.3, major_ones: 1.2})),
    "2-hop": (5, asking_for({two_hops: 3, inside: 1})),
    "superlative": (13, asking_rank("first")),
    "k-th": (4, asking_rank("kth")),
    "top-k": (4, asking_rank("top")),
    "above or below a quantity": (8, lambda draft: ask(draft, compare_with_number(draft, candidates(draft)))),
    "above or below an entity": (5, lambda draft: ask(draft, compare_with_entity(draft, candidates(draft)))),
    "nested": (13, asking_for({past_winner: 5, ranked_twice: 4, linking({"best": 1}): 4})),
    "ranked by a count": (5, asking_for({linking({"most": 8, "kth": 0.6, "top": 0.6, "bound": 2}): 1})),
    "count": (7, count),
    "sum": (4, total),
    "value": (9, value),
    "several topics": (4, several),
    "negation": (2, asking_for({excepting: 1, linking({"none": 1, "some": 1}): 1.5})),
    "behind a mediator": (1, asking_for({ranked_mediators: 1})),
    "named by a superlative": (3, named_extreme),
    "unanswerable": (4, unanswerable),
}
"""Each kind's share of the training questions, in %. Not every KB has every kind."""
