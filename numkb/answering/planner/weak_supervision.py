"""Finds programs that give a labelled question's answer, since such a question comes with none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from numkb.answering.metrics import judge_either
from numkb.answering.planner.environment import Environment
from numkb.answering.planner.reading import LinkedQuestion
from numkb.kb.queries.executor import State
from numkb.kb.queries.language import Action, Op

LEAST_F1 = 0.02
MOST_TRIED = 600
"""Short programs that are tried for one question."""


@dataclass
class Labelled:
    question: LinkedQuestion
    answers: Sequence[int]
    values: Sequence[float]
    programs: dict[tuple[Action, ...], tuple[State, float]] = field(default_factory=dict)
    """Those found so far that give some of the answer, with their F1."""

    def f1(self, end: State) -> float:
        if end.action is None or end.action.op == Op.GIVE_UP:
            return 0.0
        near = end.values is None and len(end.top.nodes) < 100 * (1 + len(self.answers))
        if not self.answers and not self.values:
            return float(not len(end.top.nodes) and not end.values)
        return judge_either(end.top.nodes.tolist() if near else [], end.values or (), self.answers, self.values)[1]

    def offer(self, end: State) -> None:
        if (f1 := self.f1(end)) >= LEAST_F1:
            self.programs[end.program] = end, f1


def short_programs(env: Environment, question: LinkedQuestion) -> Iterator[State]:
    """Every step and attribute of each topic, since the wording of a new source may lead the planner anywhere."""
    operands, tried = question.operands, 0
    topics = [row for row, mention in enumerate(question.mentions) if mention.given] or range(
        len(question.mentions[:3])
    )
    states = [env.executor.apply(State(), Action(Op.ENTITY, row), operands) for row in topics]
    for state in states:
        if state is None or (tried := tried + 1) > MOST_TRIED:
            continue
        if state.top.measure:
            yield from filter(None, [env.executor.apply(state, Action(Op.VALUES), operands)])
        elif state.top.last_hop and not state.top.mediators:
            yield from filter(None, [env.executor.apply(state, Action(Op.STOP), operands)])
        elif len(state.program) < 3:
            valid = env.action_finder.valid_actions(state.top)
            actions = map(env.schema.vocabulary.action, valid.actions[valid.features[:, 1] > 0].tolist())
            states += [env.executor.apply(state, action, operands) for action in actions if action.op != Op.KIND]
