"""Tells whether a run's source is ready-made subgraphs, and which files hold them."""

from numkb.config.settings import PullSettings, Settings
from numkb.errors import NumkbError
from numkb.io.exchange.files import Files, files_at, holds_subgraphs
from numkb.tasks.prepare.pull.question_sets import NAMED_QUESTIONS
from numkb.tasks.prepare.pull.sources import NAMED_DUMPS, as_path, is_url


def subgraph_files(settings: Settings) -> Files | None:
    """None if the run starts from a dump. Subgraphs that are given as the dump or the questions are recognised."""
    if (text := settings.pull.subgraphs) is not None:
        return _files(text)
    dumps = [each for each in settings.pull.dumps if each not in NAMED_DUMPS]
    questions = [each for each in [settings.questions.path] if each and each not in NAMED_QUESTIONS]
    found = next((each for each in dumps + questions if not is_url(each) and holds_subgraphs(as_path(each))), None)
    if found is None:
        return None
    given = [] if settings.pull.dumps == PullSettings().dumps else settings.pull.dumps
    if others := [each for each in [*given, settings.questions.path] if each and each != found]:
        raise NumkbError(
            f"{found} holds ready-made subgraphs, which stand in for both the dump and the questions. "
            f"Give it as --subgraphs, and leave out {others[0]}."
        )
    return _files(found)


def _files(text: str) -> Files:
    if is_url(text):
        raise NumkbError("--subgraphs takes a file or folder, not a URL. Download and unpack it first.")
    path = as_path(text)
    if not text or not (path.is_file() or path.is_dir()):
        raise NumkbError(f"Subgraphs {text}: there is no such file or folder.")
    return files_at(path)
