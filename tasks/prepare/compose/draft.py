"""One question in the making: its program so far, and the choices of wording."""

import random
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from numkb.kb.lexicon import english
from numkb.kb.queries.executor import Operands, State, allowed
from numkb.kb.queries.language import MOST_ACTIONS, Action, Op
from numkb.kb.queries.schema_index import ANY
from numkb.kb.queries.sets import EntitySet
from numkb.kb.queries.valid_actions import ValidActions
from numkb.storage.arrays import Array
from numkb.tasks.prepare.compose.grammar import Group, marked
from numkb.tasks.prepare.compose.world import DeadEnd, World
from numkb.text.quantities import Quantity, quantities_in

Item = TypeVar("Item")
_CHOICE = re.compile(r"\(([^()]*)\)")


class Draft:
    def __init__(self, world: World, rng: random.Random, split: str) -> None:
        self.world, self.schema, self.lexicon, self.rng, self.split = world, world.schema, world.lexicon, rng, split
        self.state, self.wording = State(), ""
        self.program: list[Action] = []
        """`ENTITY` has the entity's id."""
        self._mentions: list[tuple[int, ...]] = []
        self._quantities: list[Quantity] = []
        self.preamble = ""
        """Names what a pronoun in the question stands for."""
        self.may_be_empty = False
        self.hidden = False
        """Whether its topic is called by a name that the KB lacks."""

    @property
    def top(self) -> EntitySet:
        return self.state.top

    @property
    def valid_actions(self) -> ValidActions:
        return self.world.action_finder.valid_actions(self.top)

    def do(self, op: Op, argument: int = 0) -> int:
        """Run an action, and return its bit for `marked`."""
        action = Action(op, argument)
        self.program.append(action)
        if op == Op.ENTITY:
            self._mentions.append((argument,))
            action = Action(op, len(self._mentions) - 1)
        operands = Operands(self._mentions, self._quantities, self.schema.catalogue.codes.ids)
        state = op in allowed(self.state) and self.world.executor.apply(self.state, action, operands)
        if not state or len(self.program) >= MOST_ACTIONS:
            raise DeadEnd
        self.need(self.may_be_empty or not state.stack or len(state.top.nodes) > 0)
        self.state = state
        return 1 << (len(self.program) - 1)

    def number(self, text: str) -> str:
        self._quantities.append(self.pick(list(quantities_in(text))[:1]))
        return marked(self.do(Op.NUMBER, len(self._quantities) - 1), text)

    def need(self, condition: object) -> None:
        if not condition:
            raise DeadEnd

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, items: Sequence[Item] | Array) -> Item:
        self.need(len(items))
        return items[self.rng.randrange(len(items))]

    def weighted(self, weights: Mapping[Item, float]) -> Item:
        self.need(any(weights.values()))
        return self.rng.choices(list(weights), list(weights.values()))[0]

    def say(self, name: str, actions: int = 0, /, **slots: str) -> str:
        """One of the frames of this name, filled. What it has in angle brackets expresses the actions."""
        frames = english("frames")[name]
        frames = frames[self.split] if isinstance(frames, dict) else frames
        empty = [f"{{{slot}}}" for slot, text in slots.items() if not text]
        frame = self.pick([frame for frame in frames if not any(slot in frame for slot in empty)])
        self.wording = frame if isinstance(english("frames")[name], dict) else self.wording
        chosen = self.either(frame)
        return re.sub("<([a-z ]+)>", lambda found: marked(actions, found[1]), chosen).format(**slots)

    def either(self, text: str) -> str:
        return _CHOICE.sub(lambda found: self.pick(found[1].split("|")), text)

    def phrase(self, group: Group, inner: bool = False) -> str:
        """The group as a noun phrase. Inside another, "a river" may stand for "rivers"."""
        if (
            inner
            and self.split == "train"
            and group.single
            and not self.preamble
            and self.chance(0.015 if group.name else 0.06)
        ):
            self.preamble = self.say("taking", np=self.phrase(group))
            return self.pick(["it", "it", f"that {group.plain_noun or 'one'}"])
        if group.name:
            return group.name
        if inner and not group.single and not group.owner and self.chance(0.25):
            return f"{self.either('(a|a|any)')} {self.bare(group, single=True)}"
        article = (
            "the" if group.single else self.either("(the|the|the||all|all the|all of the)" if not inner else "(the|)")
        )
        return f"{group.owner or article} {self.bare(group, group.single)}".strip()

    def bare(self, group: Group, single: bool, clauses: slice = slice(None)) -> str:
        """Without an article, and with only some of its clauses."""
        owner = [f"of {group.owner.removesuffix('s').removesuffix(chr(39))}"] * bool(
            group.owner and clauses != slice(None)
        )
        parts = [group.before, group.noun if single else group.nouns, *owner, self.clauses(group, single, clauses)]
        return " ".join(filter(None, parts))

    def clauses(self, group: Group, single: bool, which: slice = slice(None)) -> str:
        forms = [self.pick(clause.one if single else clause.many) for clause in group.clauses[which]]
        if len(forms) == 2 and self.chance(0.1):
            forms.reverse()
        return " ".join(forms)

    def held(self) -> list[int]:
        """The attributes that enough of the set hold, those that its kind holds most often first."""
        valid, first = self.valid_actions, self.schema.vocabulary.starts[Op.MEASURE]
        held = (valid.actions[(valid.actions >= first) & (valid.features[:, 2] >= 0.25)] - first).tolist()
        usual = self.schema.attribute_stats[self.kind] if self.kind != ANY else {}
        return sorted(held, key=lambda each: -usual[each].share if each in usual else 0)

    @property
    def kind(self) -> int:
        return self.top.kinds[0] if self.top.kinds else ANY
