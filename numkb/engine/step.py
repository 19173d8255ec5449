"""A step as data: its function, what it reads, and which settings decide its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Literal

from numkb.config.settings import Settings
from numkb.engine.context import Context
from numkb.storage.manifest import Report, Version
from numkb.storage.stamps import Stamps
from numkb.storage.store import Store

FlowName = Literal["prepare", "pretrain", "train", "correlate", "base_model"]


@dataclass(frozen=True)
class ExternalInput:
    """Something that a step reads from outside the store, such as a dump or an encoder."""

    identity: Any
    """JSON for the key. It holds no path and no address."""
    value: Any
    """What the step is given."""
    stamps: Stamps = field(default_factory=dict)
    """The files that the step reads, as they were when their identity was taken."""


@dataclass(frozen=True)
class Step:
    """A step names its code, which is imported only when it is needed, so that a run with nothing to do is quick."""

    name: str
    flow: FlowName
    function: str
    """`module:function`, in the package of `tasks/` that is named after the flow."""
    needs: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    """Sections or single settings that affect the result."""
    external: tuple[str, ...] = ()
    """Its external inputs, as keys of `tasks.external_inputs.RESOLVERS`."""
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
    watches: str | None = None
    """A function, named as above, that stamps the files outside the store to which its input versions point."""

    def __call__(self, context: Context) -> Report:
        report: Report = self.load(self.function)(context, *self.arguments)
        return report

    def load(self, function: str) -> Any:
        return resolve_name(f"numkb.tasks.{self.flow}.{function}")

    def external_inputs(self, settings: Settings, store: Store, fetch: bool = True) -> dict[str, ExternalInput]:
        """With `fetch` off, this raises `NotFetched` where a download or an import would be needed."""
        resolvers = resolve_name("numkb.tasks.external_inputs:RESOLVERS")
        return {name: resolvers[name](settings, store, fetch) for name in self.external}

    def stamps(self, inputs: Mapping[str, Version], external: Mapping[str, ExternalInput], store: Store) -> Stamps:
        """Every file outside the store that must not change while the step runs."""
        stamps = {path: stamp for each in external.values() for path, stamp in each.stamps.items()}
        return stamps | (self.load(self.watches)(inputs, store) if self.watches else {})
