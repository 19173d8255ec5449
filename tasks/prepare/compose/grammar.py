"""English for any verb and adjective, and marks that tie words to the actions which they express."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from numkb.text.inflection import past, past_participle, present_participle, third_person
from numkb.text.words import words_of

GAP = "\x04"
"""Where "which country" goes in a question."""
_MARK = re.compile("\x01(\\d+)\x02|\x03")
_UNMARKED = frozenset({"the", "a", "an", "that", "which"})
_PARTICLE = re.compile(r"^(.*) (in|on|at|of|by|to|for|with|from|into|through|over|across|as)$")


def marked(actions: int, text: str) -> str:
    """`actions` has a bit for each place in the program. An inner mark wins over an outer one."""
    return f"\x01{actions}\x02{text}\x03"


def unmarked(text: str) -> tuple[str, list[int]]:
    """The plain text, and for each of its words the actions that it expresses."""
    letters: list[str] = []
    owners: list[int] = []
    stack = [0]
    for place, part in enumerate(_MARK.split(text)):
        if place % 2:
            stack = [*stack, int(part)] if part else stack[:-1] or [0]
            continue
        for letter in part:
            if letter in " ,:?" and letters[-1:] == [" "]:
                del letters[-1], owners[-1]
            if letters or letter not in " ,":
                letters.append(letter)
                owners.append(stack[-1])
    plain = "".join(letters).rstrip()
    return plain, [0 if word.text in _UNMARKED else owners[word.start] for word in words_of(plain)]


class Clause(NamedTuple):
    """Picks things out. It follows a singular noun in the forms `one`, and a plural in the forms `many`."""

    one: tuple[str, ...]
    many: tuple[str, ...]
    does: str = ""
    """Follows "which <singular noun>". Not every clause can."""
    do: str = ""
    questions: tuple[str, ...] = ()
    """Whole questions, with a `GAP` or with a question word of their own."""

    def marked(self, actions: int) -> "Clause":
        one, many, questions = (tuple(marked(actions, text) for text in each) for each in (*self[:2], self.questions))
        does, do = (text and marked(actions, text) for text in (self.does, self.do))
        return Clause(one, many, does, do, questions)


def fixed(text: str) -> Clause:
    return Clause((text,), (text,))


def of_subject(predicate: str, in_past: bool = False, negated: bool = False) -> Clause:
    """For the things that do this: "flow into the sea", "be in Spain", or "whose area is small"."""
    verb, _, rest = predicate.partition(" ")
    if verb == "whose":
        return fixed(predicate)
    if verb == "be":
        rest = f"not {rest}" if negated else rest
        does, do = (f"{each} {rest}" for each in (("was", "were") if in_past else ("is", "are")))
        short = [rest] * 4 * (not rest.startswith(("the ", "a ")))
    elif negated:
        does, do = (f"{each} not {predicate}" for each in (("did", "did") if in_past else ("does", "do")))
        short = [f"without {rest}"] * (verb == "have") + [f"not {present_participle(verb)} {rest}"]
    else:
        does, do = (f"{each} {rest}" for each in ((past(verb),) * 2 if in_past else (third_person(verb), verb)))
        short = [f"with {rest}"] * 5 * (verb == "have") + [f"{present_participle(verb)} {rest}"]
    one, many = ((*short, f"that {each}", f"that {each}", f"which {each}") for each in (does, do))
    return Clause(one, many, does, do)


def of_object(subject: str, predicate: str, in_past: bool = False, plural: bool = False) -> Clause:
    """For the things to which the subject does this: "flow into", or "be in"."""
    verb, _, rest = predicate.partition(" ")
    if verb == "be":
        helper = (("is", "are"), ("was", "were"))[in_past][plural]
        said, asked = f"{subject} {helper} {rest}", f"{helper} {subject} {rest}"
    else:
        said = f"{subject} {past(verb) if in_past else verb if plural else third_person(verb)} {rest}".strip()
        asked = f"{'did' if in_past else 'do' if plural else 'does'} {subject} {predicate}"
    forms, questions = [f"that {said}", f"that {said}", said, f"which {said}"], [f"{said} {GAP}"]
    if (ending := _PARTICLE.match(said)) and (question := _PARTICLE.match(asked)) and rest:
        forms += [f"{ending[2]} which {ending[1]}"] + [f"where {ending[1]}"] * (ending[2] in ("in", "at"))
        questions += [f"{ending[2]} {GAP} {question[1]}"] * 2
        questions += [f"where {question[1]}"] * 2 * (ending[2] in ("in", "at"))
    elif not rest and verb != "have":
        forms += [f"{past_participle(verb)} by {subject}"] * 2
    return Clause(tuple(forms), tuple(forms), asked, asked, tuple(questions))


@dataclass(frozen=True)
class Group:
    """A noun phrase in parts."""

    noun: str = ""
    nouns: str = ""
    before: str = ""
    clauses: tuple[Clause, ...] = ()
    name: str = ""
    """If it has one, all the rest is left out."""
    owner: str = ""
    """Stands for the article: "Spain's"."""
    single: bool = False
    person: bool = False
    plain_noun: str = ""
    """Without marks. It is empty if the noun says nothing."""
