"""GenBERT's numeric data: six kinds of exercise with numbers, dates and percentages, in equal parts."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

LIMIT = 20_000
_WORDS = "anchor barley candle dolphin ember fabric glacier harbour ivory jungle kettle lantern meadow nickel".split()
_EXTREMES = {max: "largest biggest highest greatest longest".split(), min: "smallest lowest least shortest".split()}
_MONTHS = "January February March April May June July August September October November December".split()


@dataclass(frozen=True)
class Exercise:
    question: str
    answer: str
    passage: str = ""


def exercise(rng: Random, dev: bool) -> Exercise:
    return rng.choice(KINDS)(rng, dev)


def _numbers(rng: Random, dev: bool) -> list[Decimal]:
    """Two to four, half the time with decimals. Dev has the multiples of five, so it shares none with training."""
    places = rng.choice([0, 0, 1, 2])
    wholes = [5 * each + (0 if dev else rng.randint(1, 4)) for each in rng.sample(range(LIMIT // 5), rng.randint(2, 4))]
    return [whole + Decimal(rng.randrange(10**places)) / 10**places for whole in wholes]


def _shown(number: Decimal) -> str:
    return f"{round(number, 2).normalize():f}"


def _signed_sum(rng: Random, dev: bool) -> Exercise:
    terms = [number * rng.choice([1, -1]) for number in _numbers(rng, dev)]
    written = " ".join(f"{'-' if term < 0 else '+'} {_shown(abs(term))}" for term in terms)
    return Exercise(written.removeprefix("+ "), _shown(sum(terms, Decimal())))


def _summary(rng: Random, dev: bool) -> Exercise:
    numbers = _numbers(rng, dev)
    answers = [(rng.choice(words), pick(numbers)) for pick, words in _EXTREMES.items()]
    word, answer = rng.choice([*answers, ("average", sum(numbers, Decimal()) / len(numbers))])
    return Exercise(f"{word}({', '.join(map(_shown, numbers))})", _shown(answer))


def _extreme_word(rng: Random, dev: bool) -> Exercise:
    numbers, pick = _numbers(rng, dev), rng.choice(list(_EXTREMES))
    words = dict(zip(numbers, rng.sample(_WORDS, len(numbers)), strict=True))
    listed = ", ".join(f"{word} {_shown(number)}" for number, word in words.items())
    return Exercise(f"arg{pick.__name__}({listed})", words[pick(numbers)])


def _dates(rng: Random, count: int) -> dict[date, str]:
    first = date(rng.randint(100, 2020), 1, 1)
    days = [first + timedelta(each) for each in rng.sample(range(rng.choice([60, 700, 20_000])), count)]
    form = rng.choice(["{0} {1.day}, {1.year}", "{1.day} {0} {1.year}"])
    return {day: form.format(_MONTHS[day.month - 1], day) for day in days}


def _extreme_date(rng: Random, dev: bool) -> Exercise:
    dates = _dates(rng, rng.randint(2, 3))
    word, pick = rng.choice([("earliest", min), ("first", min), ("latest", max), ("most recent", max)])
    return Exercise(f"{word}({'; '.join(dates.values())})", dates[pick(dates)])


def _date_difference(rng: Random, dev: bool) -> Exercise:
    dates = _dates(rng, 2)
    early, late = sorted(dates)
    months = 12 * (late.year - early.year) + late.month - early.month - (late.day < early.day)
    unit, answer = rng.choice([("days", (late - early).days), ("months", months), ("years", months // 12)])
    return Exercise(f"difference in {unit}({'; '.join(dates.values())})", str(answer))


def _percentages(rng: Random, dev: bool) -> Exercise:
    cuts = [0, *sorted(rng.sample(range(1, 1000), rng.randint(1, 3))), 1000]
    shares = {word: Decimal(cuts[at + 1] - cuts[at]) / 10 for at, word in enumerate(rng.sample(_WORDS, len(cuts) - 1))}
    asked, negated = rng.sample(list(shares), rng.randrange(1, len(shares))), rng.random() < 0.5
    total = sum((shares[word] for word in asked), Decimal())
    return Exercise(
        f"percent {'not ' * negated}{', '.join(asked)}",
        _shown(100 - total if negated else total),
        ", ".join(f"{word} {_shown(share)}%" for word, share in shares.items()),
    )


KINDS: list[Callable[[Random, bool], Exercise]] = [
    _signed_sum,
    _summary,
    _extreme_word,
    _extreme_date,
    _date_difference,
    _percentages,
]
