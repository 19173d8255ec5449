"""A step as data: its function, what it reads, and which settings decide its result."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from numkb.config.settings import Settings
from numkb.engine.context import Context
from numkb.storage.manifest import Report

FlowName = Literal["prepare", "pretrain", "train", "correlate"]
Optional = tuple[tuple[str, ...], Callable[[Settings], bool], str]
"""Steps, when they are called for, and why they are not."""


@dataclass(frozen=True)
class Step:
    name: str
    flow: FlowName
    function: str
    """`module:function` under `numkb.tasks`. It is imported only when the step has work to do."""
    needs: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    """Sections or single settings that affect the result."""
    external: tuple[str, ...] = ()
    """What it reads from outside the store: keys of `tasks.outside.RESOLVERS`."""
    revision: int = 1
    """Raise this when a change to the code changes the result."""
    resumes: bool = False
    """Whether finished shards and checkpoints are kept after a failure."""
    trains: bool = False
    """Whether it runs in as many processes as `runtime.processes` says."""
    loops: bool = False
    """Whether it spends long in Python. Beside other steps it then gets a process, since threads would wait for it."""
    arguments: tuple[str, ...] = ()
    """What the function is given after the context, where several steps share it."""

    def __call__(self, context: Context) -> Report:
        module, function = self.function.split(":")
        report: Report = getattr(import_module(f"numkb.tasks.{module}"), function)(context, *self.arguments)
        return report
