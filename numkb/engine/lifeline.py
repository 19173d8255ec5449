"""Lets a child process end with its parent, however that ends.

The parent holds a file lock, which the system frees when it dies, and the child looks at the lock now and then. To
wait on a pipe would be simpler, but on Windows a thread that is blocked on standard input hangs later imports.
"""

import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

_VARIABLE = "NUMKB_LIFELINE"
_PAUSE = 0.2


class Lifeline:
    def __init__(self, path: Path) -> None:
        self._path = path

    def start(
        self,
        module: str,
        arguments: Sequence[object],
        log: IO[Any],
        environment: Mapping[str, str],
        cwd: Path | None = None,
        shielded: bool = False,
    ) -> "subprocess.Popen[bytes]":
        """Run a module that calls `when_parent_ends`. Ctrl-C in the terminal does not reach a `shielded` one."""
        flags = 0
        if sys.platform == "win32" and shielded:
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, arguments)],
            env={**environment, _VARIABLE: str(self._path)},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=shielded,
            creationflags=flags,
        )


@contextmanager
def lifeline(folder: Path) -> Iterator[Lifeline]:
    """To the children that are started on it, leaving this block is the same as their parent's death."""
    path = folder.absolute() / f".lifeline-{uuid.uuid4().hex[:12]}"
    try:
        with FileLock(path, thread_local=False):
            yield Lifeline(path)
    finally:
        _remove(path)


def when_parent_ends(action: Callable[[], object]) -> None:
    """The action runs in a thread of its own."""
    path = Path(os.environ.pop(_VARIABLE))

    def watch() -> None:
        while _is_held(path):
            time.sleep(_PAUSE)
        _remove(path)
        action()

    threading.Thread(target=watch, daemon=True).start()


def _is_held(path: Path) -> bool:
    try:
        if path.exists():
            with FileLock(path, blocking=False):
                pass
    except (Timeout, OSError):  # A passing fault of the disk is no reason to end.
        return True
    return False


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows refuses while another process has it open.
        path.unlink()
