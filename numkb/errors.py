"""The errors that are shown to users as one message, with no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class NumkbError(Exception):
    """A problem that the user can remedy. The message names the place, the cause and the remedy."""


class Unavailable(NumkbError):
    """The input is sound, but something that the work needs has gone. Finished shards are kept for the next run."""


class Retryable(Unavailable):
    """What has gone may come back by itself, so an unattended run tries again."""


class TooLarge(NumkbError):
    """The KB is past the limit of one model. The others can still be trained."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    options = list(choices)
    if close := get_close_matches(word, options, n=1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(options[:25])}{', ...' if len(options) > 25 else ''}."


def raise_all(problems: list[str], limit: int = 10, kind: type[NumkbError] = NumkbError) -> None:
    """Raise one error that names every problem, so that they are not found one crash at a time."""
    if len(problems) == 1:
        raise kind(problems[0])
    if problems:
        lines = [f"  - {problem}" for problem in problems[:limit]]
        if len(problems) > limit:
            lines.append(f"  ... and {len(problems) - limit} more")
        raise kind(f"{len(problems)} problems:\n" + "\n".join(lines))


class NotFetched(Exception):
    """A download is needed, and the caller only asked what would happen."""
