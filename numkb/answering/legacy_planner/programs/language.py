"""The actions that programs are made of."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from numkb.storage.arrays import Array

MOST_MENTIONS = 10
MOST_NUMBERS = 4
MOST_ACTIONS = 18


class Op(IntEnum):
    """A program works on a stack of at most two sets. Stored planners depend on this order."""

    STOP = 0
    """Answer with the set."""
    GIVE_UP = auto()
    """The question is about something that the KB does not know."""
    COUNT = auto()
    VALUES = auto()
    SUM = auto()
    MEAN = auto()
    LARGEST = auto()
    """Keep the largest by the measure; after a number, the k-th or the top k."""
    SMALLEST = auto()
    ABOVE = auto()
    """Keep what measures more than the number, or than all of a second set."""
    BELOW = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    EQUAL = auto()
    BETWEEN = auto()
    MAJOR = auto()
    """Keep what is large for its kind."""
    AND = auto()
    OR = auto()
    EXCEPT = auto()
    HAVING = auto()
    """Go back to the set before the last step, and keep those that lead to this one."""
    LACKING = auto()
    TALLY = auto()
    """Go back likewise, and measure each by how many of this set it leads to."""
    ENTITY = auto()
    """Start a set with a mention's entities."""
    NUMBER = auto()
    FOLLOW = auto()
    KIND = auto()
    """Keep those of a kind."""
    ALL = auto()
    """Start a set with all of a kind."""
    MEASURE = auto()
    """Choose the attribute for what follows."""


ENDS = frozenset({Op.STOP, Op.GIVE_UP, Op.COUNT, Op.VALUES, Op.SUM, Op.MEAN})
COMPARISONS = (Op.ABOVE, Op.BELOW, Op.AT_LEAST, Op.AT_MOST, Op.EQUAL)
SIZING = (Op.SUM, Op.MEAN, Op.MAJOR)
"""These take a value for a size, which a code is not."""


class Action(NamedTuple):
    op: Op
    argument: int = 0
    """The place of a mention or a number, or the id of a step, a kind or an attribute."""


@dataclass(frozen=True)
class Vocabulary:
    """Numbers every action that there is on one KB."""

    relations: int
    kinds: int
    attributes: int

    @cached_property
    def sizes(self) -> list[int]:
        """How many actions each `Op` has."""
        schema = [2 * self.relations, self.kinds, self.kinds, self.attributes]
        return [1] * Op.ENTITY + [MOST_MENTIONS, MOST_NUMBERS, *schema]

    @cached_property
    def starts(self) -> list[int]:
        return [0, *np.cumsum(self.sizes).tolist()]

    @cached_property
    def ops(self) -> Array:
        return np.repeat(np.arange(len(Op)), self.sizes)

    def number(self, action: Action) -> int:
        return self.starts[action.op] + action.argument

    def action(self, number: int) -> Action:
        op = Op(self.ops[number])
        return Action(op, number - self.starts[op])
