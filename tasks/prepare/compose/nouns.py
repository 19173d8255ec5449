"""Words an entity by its name, and a kind by a noun."""

import re

from numkb.kb.queries.language import Op
from numkb.kb.queries.schema_index import ANY
from numkb.tasks.prepare.compose.draft import Draft
from numkb.tasks.prepare.compose.grammar import Group, marked
from numkb.text.demonyms import adjective
from numkb.text.inflection import plural

LONGEST_NAME = 80
_SYLLABLES = (
    "ar bel cor dun el fen gal hor is jan kor lum mar nor os pel quin ros sil tor ul vel wen xan yor zel".split()
)


def entity(draft: Draft, node: int) -> Group:
    """Its name as people write it: sometimes with its kind, cut short, or misspelt."""
    name = re.sub(r"[\x00-\x1f]", " ", draft.schema.catalogue.name(node))
    draft.need(len(name) <= LONGEST_NAME and re.search(r"[^\W_]", name) and not draft.schema.graph.mediator[node])
    name = name.title() if name.islower() else name
    if draft.hidden and not draft.program:
        name = "".join(draft.pick(_SYLLABLES) for _ in range(draft.pick([2, 3, 3]))).title()
    elif draft.split == "train":
        name = _as_written(draft, name)
    bit, kind = draft.do(Op.ENTITY, node), draft.schema.kind_of(node)
    person = kind != ANY and draft.lexicon.persons[kind]
    if kind != ANY and not person and draft.chance(0.15) and draft.schema.kind_names[kind] not in name.lower():
        noun = draft.pick(draft.lexicon.nouns[kind])
        frame = draft.either(
            "(the {0} of {1}|the {0} {1}|the {1} {0}|the {1} {0}|{1} {0}|{0} {1}|a {0} (named|called) {1})"
        )
        name = draft.either(frame).format(noun, name)
    elif not person and draft.chance(0.15):
        name = f"the {name}"
    return Group(name=marked(bit, name), single=True, person=person)


def _as_written(draft: Draft, name: str) -> str:
    if draft.chance(0.5):
        name = re.sub(r"\s*[(,].*", "", name) or name
    if draft.chance(0.03) and len(name) > 6:
        place = draft.rng.randrange(2, len(name) - 1)
        return name[:place] + draft.pick(["", "e", name[place] * 2]) + name[place + 1 :]
    return name.rpartition(" ")[2] if draft.chance(0.02) else name


def as_adjective(name: str) -> str:
    return re.sub(r"(?<=\x02)([A-Z][a-z]{3,})(?=\x03)", lambda found: adjective(found[1]), name)


def named(draft: Draft, kind: int, bits: int) -> Group:
    return called(draft.pick(draft.lexicon.nouns[kind]), bits, draft.lexicon.persons[kind])


def called(noun: str, bits: int, person: bool = False) -> Group:
    return Group(marked(bits, noun), marked(bits, plural(noun)), person=person, plain_noun=noun)


def some_kind(draft: Draft, weights: dict[int, float]) -> int:
    """People ask most about what English has a word for."""
    nouns, names = draft.lexicon.nouns, draft.schema.kind_names
    return draft.weighted(
        {
            kind: weight**0.3 * (1 + (len(nouns[kind]) > 1)) / (1 + 2 * names[kind].count(" ") * (len(nouns[kind]) < 2))
            for kind, weight in weights.items()
        }
    )
