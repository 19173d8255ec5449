"""The commands that use a trained model: `ask` and `predict`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numkb.cli.output import STORE, JsonOption, StoreOption, say, say_json
from numkb.errors import NumkbError, raise_all
from numkb.storage.store import Store
from numkb.tasks.steps import model_version
from numkb.tasks.wording import show_value

if TYPE_CHECKING:
    from numkb.tasks.answer import Answerer, Evidence

ModelOption = Annotated[str, typer.Option(metavar="VERSION", show_default=False, help="A version of train-plugin.")]
SHOWN_ANSWERS = 10


def _answerer(store: str, model: str) -> "Answerer":
    opened = Store(store)
    version = model_version(opened, model)
    from numkb.tasks.answer import Answerer

    return Answerer(opened, version)


def ask(
    question: Annotated[str, typer.Argument(help="In English.")],
    topic: Annotated[
        list[str] | None,
        typer.Option(
            metavar="IRI",
            help="The entity that it is about, by IRI or name. Repeatable. [default: the longest name in the question]",
        ),
    ] = None,
    json: JsonOption = False,
    model: ModelOption = "",
    store: StoreOption = STORE,
) -> None:
    """Answer a question, and show the evidence."""
    answerer = _answerer(store, model)
    answers = answerer.ask(question, topic or [])
    if json:
        say_json({"question": question, "model": answerer.version, "answers": [asdict(answer) for answer in answers]})
        return
    if not answers:
        say("No answer: the topic is linked to nothing in the KB.")
    for answer in answers[:SHOWN_ANSWERS]:
        say(f"{answer.name}  <{answer.iri}>  {answer.probability:.0%}")
        if answer.evidence:
            say(f"  {_described(answer.evidence, answer.name)}")
        say(f"  {answer.path}")
    if len(answers) > SHOWN_ANSWERS:
        say(f"... and {len(answers) - SHOWN_ANSWERS} more (--json lists all)")


def _described(evidence: "Evidence", answer: str) -> str:
    notes = ["counted in the KB" if evidence.literal is None else f'the dump says "{evidence.literal}"']
    notes += [f"as of {evidence.as_of}"] * (evidence.as_of is not None)
    notes += [f"the one that counts of {evidence.values_held} values"] * (evidence.values_held > 1)
    whose = "" if evidence.entity == answer else f" of {evidence.entity}"
    return f"{evidence.attribute}{whose}: {show_value(evidence.value, evidence.unit)} ({'; '.join(notes)})"


def predict(
    file: Annotated[Path, typer.Argument(help="A question file. Only id, question and topic_entities are read.")],
    model: ModelOption = "",
    store: StoreOption = STORE,
) -> None:
    """Print a JSON line for each question: its id, and its answers, best first.

    A question with no topic in the KB gets no answer, and the command then ends with an error that names it.
    """
    from numkb.tasks.questions.files import read_questions
    from numkb.tasks.questions.step import link_topics

    if not file.exists() or file.is_dir():
        raise NumkbError(f"{file}: there is no such file. Give a question file, such as test.jsonl.")
    questions = read_questions([(None, file)], gold=False)
    answerer = _answerer(store, model)
    topics, problems = link_topics(questions, answerer.catalogue)
    for question, answers in zip(
        questions, answerer.answer_iris([each.text for each in questions], topics), strict=True
    ):
        say_json({"id": question.id, "answers": answers})
    raise_all([f"{problem} Give `topic_entities` IRIs of the KB." for problem in problems])
