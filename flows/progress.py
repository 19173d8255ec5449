"""A progress bar in the UI, for each step that takes long enough to report progress."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from uuid import UUID

from prefect.artifacts import create_progress_artifact, update_progress_artifact

from numkb.engine.context import listening
from numkb.text.markdown import plain


class _Bar:
    """Drawn from a thread of its own, so that a slow or absent server never holds up the step."""

    def __init__(self, step: str) -> None:
        self.step, self.percent = step, 0.0
        self.thread, self.context = ThreadPoolExecutor(1), copy_context()
        self.last: Future[None] | None = None
        self.artifact: UUID | None = None

    def hear(self, message: str, share: float | None) -> None:
        self.percent = self.percent if share is None else min(round(100.0 * share, 1), 100.0)
        if self.last is None or self.last.done():
            self.show(message, self.percent)

    def show(self, message: str, percent: float) -> None:
        self.last = self.thread.submit(self.context.run, self._send, f"{self.step}: {plain(message)}", percent)

    def _send(self, description: str, percent: float) -> None:
        if self.artifact:
            update_progress_artifact(self.artifact, percent, description)
        else:
            self.artifact = create_progress_artifact(percent, description=description)  # type: ignore[assignment]


@contextmanager
def progress_bar(step: str) -> Iterator[None]:
    bar = _Bar(step)
    token, ending = listening.set(bar.hear), None
    try:
        yield
        ending = "done", 100.0
    finally:
        listening.reset(token)
        if bar.last:
            bar.show(*ending or ("stopped", bar.percent))
        bar.thread.shutdown(wait=False)
