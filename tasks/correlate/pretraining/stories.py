"""GenBERT's textual data: short passages in which containers gain and lose things, with seven kinds of question."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from numkb.tasks.correlate.pretraining.sums import LIMIT, Exercise

REUSE = 0.7
"""The chance that a sentence speaks of a container, or of a thing, that an earlier one named."""


@dataclass(frozen=True)
class Vocabulary:
    containers: tuple[str, ...]
    kinds: tuple[str, ...]
    things: tuple[str, ...]
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    most: int


_HISTORY = Vocabulary(
    ("the king", "the duke", "the rebels", "the senate", "the garrison", "the admiral"),
    ("Danish", "Spanish", "Ottoman", "Polish"),
    ("soldiers", "ships", "horses", "cannons", "prisoners"),
    ("recruited", "captured", "received"),
    ("lost", "dismissed", "gave up"),
    LIMIT,
)
_FOOTBALL = Vocabulary(
    ("the Bears", "the Giants", "the Rams", "the visitors", "the hosts"),
    ("early", "late", "overtime"),
    ("points", "yards", "first downs", "tackles"),
    ("gained", "recorded", "added"),
    ("forfeited", "lost"),
    100,
)
State = Counter[tuple[str, str, str]]
"""How many things of a kind each container holds."""


def story(rng: Random) -> Exercise:
    words, state = rng.choice([_HISTORY, _FOOTBALL]), State()
    passage = " ".join(_event(rng, words, state) for _ in range(rng.randint(3, 6)))
    return Exercise(*rng.choice(_questions(rng, state)), passage)


def _event(rng: Random, words: Vocabulary, state: State) -> str:
    def draw(place: int, fresh: tuple[str, ...]) -> str:
        return rng.choice([key[place] for key in state] if state and rng.random() < REUSE else fresh)

    key = container, kind, thing = draw(0, words.containers), rng.choice(words.kinds), draw(2, words.things)
    if state[key] > 1 and rng.random() < 0.6:
        state[key] -= (count := rng.randrange(1, state[key]))
        if rng.random() < 0.5:
            sentence = f"{container} {rng.choice(words.lost)} {count} {kind} {thing}."
        else:
            taker = rng.choice([each for each in words.containers if each != container])
            state[taker, kind, thing] += count
            sentence = f"{taker} took {count} {kind} {thing} from {container}."
    else:
        verb = rng.choice(words.gained if state[key] else (*words.gained, "had"))
        state[key] += (count := rng.randrange(2, words.most))
        sentence = f"{container} {verb} {count} {kind} {thing}."
    return sentence[0].upper() + sentence[1:]


def _questions(rng: Random, state: State) -> list[tuple[str, str]]:
    """One question of each kind that has a single answer in this state."""
    container, kind, thing = key = rng.choice(list(state))
    holders, stock = Counter[str](), Counter[str]()
    for (who, sort, what), count in state.items():
        if what == thing:
            holders[who] += count
        if who == container:
            stock[f"{sort} {what}"] += count
    asked = [
        (f"How many {kind} {thing} did {container} have?", str(state[key])),
        (f"How many {thing} of {container} were not {kind}?", str(holders[container] - state[key])),
        (f"How many {thing} were there in total?", str(holders.total())),
    ]
    if pair := _two_largest(holders):
        more, fewer = pair
        asked += [
            (f"How many more {thing} did {more} have than {fewer}?", str(holders[more] - holders[fewer])),
            (f"Who had fewer {thing}, {' or '.join(sorted(pair))}?", fewer),
            (f"Who had the most {thing}?", more),
        ]
    if pair := _two_largest(stock):
        asked.append((f"What did {container} have the most of?", pair[0]))
    return asked


def _two_largest(counts: Counter[str]) -> tuple[str, str] | None:
    top = counts.most_common(2)
    return (top[0][0], top[1][0]) if len(top) == 2 and top[0][1] > top[1][1] else None
