"""What can be said of the given questions before there is a KB."""

from pathlib import Path

from numkb.config.settings import Settings
from numkb.errors import NumkbError, raise_all
from numkb.io.questions.files import read_set

KEEP = "keep such questions, scored as wrong, with --set questions.unknown_topics=keep"


def check_questions(files: list[tuple[str | None, Path]], settings: Settings) -> list[str]:
    """Raises what would stop the run later on any KB, and returns what the user should know."""
    given = read_set(files)
    if settings.questions.unknown_topics == "error" and not settings.plans:
        lacking = [each.place for each in given.questions if not each.topics]
        raise_all([f"{place}: the question has no `topic_entities`. Add them, or {KEEP}." for place in lacking])
    if not settings.questions.generated and not any(each.split == "train" for each in given.questions):
        raise NumkbError(
            f"There is no question to train on: {files[0][1].parent} gives none, and questions.generated is 0. "
            "Add a train file, name one file to have it split, or raise questions.generated."
        )
    tested = any(each.split == "test" for each in given.questions)
    outcome = "" if tested else ", and the given questions are scored on dev, not on test"
    return [
        f"{name} has no answers, so its {count:,} test questions are left out{outcome}"
        + ("" if tested else f". For test scores, {_remedy(name)}")
        for name, count in given.left_out.items()
    ]


def _remedy(name: str) -> str:
    if "ComplexWebQuestions" in name:
        return "put ComplexWebQuestions_test_wans.json in pull.mirror, or in the folder given to --questions"
    return "give a test file that has answers"
