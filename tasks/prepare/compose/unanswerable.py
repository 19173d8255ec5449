"""Questions that the KB cannot answer, from which the planner learns to say so."""

from dataclasses import replace

from numkb.kb.queries.language import Op
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Group, fixed, marked, of_subject
from numkb.tasks.prepare.compose.groups import first_hop
from numkb.tasks.prepare.compose.measuring import Measuring, with_clause
from numkb.tasks.prepare.compose.nouns import called
from numkb.tasks.prepare.compose.recipes import candidates, none_there, some_entity
from numkb.tasks.prepare.compose.sentences import ask, asking_for, asking_rank, count, value, value_of
from numkb.text.inflection import degrees_of


def unanswerable(draft: Draft) -> str:
    """The KB lacks the entity, the property or the kind, or nothing fits."""
    how = draft.weighted({"entity": 2, "role": 2, "attribute": 2, "rank": 2, "kind": 2, "elsewhere": 2, "none": 2})
    if how == "none":
        return ask(draft, none_there(draft))
    if how == "entity":
        draft.hidden = True
        text = draft.pick([value, count, asking_rank("first"), asking_for({first_hop: 1})])(draft)
        draft.need(draft.program[0].op == Op.ENTITY)
        return text
    group = candidates(draft) if how == "rank" else some_entity(draft)
    return _held_by_others(draft, group) if how == "elsewhere" else _unknown(draft, group, how)


def _held_by_others(draft: Draft, group: Group) -> str:
    """Asks for an attribute that only other kinds have."""
    draft.may_be_empty, names = True, draft.schema.attribute_names
    held = [
        each
        for each in (draft.valid_actions.actions - draft.schema.vocabulary.starts[Op.MEASURE]).tolist()
        if each >= 0
    ]
    attribute = draft.pick([each for each in range(len(names)) if each not in held])
    measuring = Measuring(draft, group, attribute, [*held, attribute])
    measuring.is_size = False
    draft.need(names[attribute] not in [names[each] for each in held])
    draft.do(Op.VALUES)
    return value_of(draft, measuring, group)


def _unknown(draft: Draft, group: Group, how: str) -> str:
    """Asks for a role, an attribute, a ranking or a kind that the KB has no word for."""
    bit = draft.do(Op.GIVE_UP)
    if how == "attribute":
        return draft.say(
            "value", np=group.name, measure=marked(bit, draft.pick(draft.lexicon.absent_words("attributes")))
        )
    if how == "rank" and draft.chance(0.5):
        group = replace(group, before=marked(bit, degrees_of(draft.pick(draft.lexicon.absent_words("adjectives")))[1]))
    elif how == "rank":
        measure = marked(bit, draft.pick(draft.lexicon.absent_words("attributes")))
        said = draft.say("ranked by measure", most=draft.say(draft.pick(["most", "least"])), measure=measure)
        group = with_clause(group, of_subject(said))
    else:
        stranger = called(draft.pick(draft.lexicon.absent_words(f"{how}s")), bit, how == "role" and draft.chance(0.5))
        clause = fixed(f"of {group.name}") if how == "role" else of_subject(f"be in {group.name}")
        before = draft.either("(||largest|highest|longest|oldest)") if how == "kind" else ""
        group = replace(stranger, clauses=(clause,), before=before)
    single = how != "kind" or bool(group.before)
    last = group.clauses[-1] if group.clauses else fixed("")
    if last.does and not group.before and draft.chance(0.6):
        asking = draft.either("(which|what|how many)" if how == "kind" else "(which|what)")
        return f"{asking} {draft.bare(group, single, slice(-1))} {last.does if single else last.do}"
    what = "who" if group.person else "what"
    return draft.say("ask", np=draft.phrase(replace(group, single=single)), be="is" if single else "are", what=what)
