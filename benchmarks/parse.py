"""`parse`, with Parquet written, beside rdflib and Oxigraph: python -m benchmarks.parse FOLDER_OF_GZIPPED_NTRIPLES"""

import logging
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
import rdflib
from isal import igzip

from benchmarks.measure import seconds
from numkb.config.settings import PullSettings, Settings
from numkb.engine.runner import run_step
from numkb.engine.scheduler import run_steps
from numkb.storage.store import Store
from numkb.tasks.dag import DAG, select

REPEATS = 5


def main(folder: Path) -> None:
    """The peers read through isal, as numkb does. Oxigraph is lenient, which is its fastest mode."""
    files = sorted(folder.glob("*.gz"))

    def with_oxigraph() -> None:
        for path in files:
            for _ in pyoxigraph.parse(igzip.open(path), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True):
                pass

    def with_rdflib() -> None:
        for path in files:
            rdflib.Graph().parse(igzip.open(path), format="nt")

    logging.getLogger("rdflib").setLevel(logging.CRITICAL)
    with TemporaryDirectory() as temporary:
        settings, store = Settings(pull=PullSettings(dumps=list(map(str, files)))), Store(temporary)
        pulled = run_steps(settings, store, select(until="parse"))["pull"]  # Also compiles the kernels.
        triples = store.current("parse").manifest.counts["triples"]
        ours = seconds(
            lambda: run_step(DAG.under(settings)["parse"], settings, store, {"pull": pulled.version}, force=True),
            REPEATS,
        )
    print(f"numkb       {ours:7.2f} s  {triples / ours / 1e6:.2f} M triples/s over {triples:,} triples")
    for name, peer, repeats in [("pyoxigraph", with_oxigraph, REPEATS), ("rdflib", with_rdflib, 1)]:
        theirs = seconds(peer, repeats)
        print(f"{name:11} {theirs:7.2f} s  numkb is {theirs / ours:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
