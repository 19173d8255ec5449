"""Small inputs that once cost too much, each at the size that showed it and at ten times that."""

import json
import logging
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from numkb.config.settings import Settings
from numkb.engine.scheduler import run_steps
from numkb.errors import NumkbError
from numkb.io.questions.files import read_set
from numkb.storage.store import Store
from numkb.tasks.dag import select

MOST_SECONDS, MOST_BYTES = 300, 4e9
PREFIXES = {"x": "http://x/", "s": "http://schema.org/", "wd": "http://www.wikidata.org/entity/"}
PREFIXES |= {"p": "http://www.wikidata.org/prop/", "ps": "http://www.wikidata.org/prop/statement/"}
Files = dict[str, str]


def turtle(statements: Iterable[str]) -> Files:
    prefixes = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
    return {"kb.ttl": prefixes + "x:z x:size 1 .\n" + "".join(statements)}


KINDS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "mediator": (4000, lambda n: turtle(f"x:e{i} x:has _:m . _:m x:v {i} .\n" for i in range(n))),
    "mediator, own predicates": (4000, lambda n: turtle(f"x:e{i} x:has{i} _:m . _:m x:v{i} {i} .\n" for i in range(n))),
    "quantity node": (4000, lambda n: turtle(f"x:e{i} x:has _:m . _:m s:value {i} .\n" for i in range(n))),
    "Wikidata statement": (4000, lambda n: turtle(f"wd:Q{i} p:P1 x:s . x:s ps:P1 {i} .\n" for i in range(n))),
    "many types": (6000, lambda n: turtle(f"x:a x:in x:c . x:a a x:T{i} . x:c a x:U{i} .\n" for i in range(n))),
    "many types and properties": (
        1000,
        lambda n: turtle(f"x:a a x:T{i} ; x:p{i} {i} ; x:r{i} x:c .\n" for i in range(n)),
    ),
    "long prefix": (
        10_000,
        lambda n: turtle([f"@prefix y: <http://x/{'a' * 100_000}> .\n", *(f"y:s{i} y:p 1 .\n" for i in range(n))]),
    ),
    "faults on one line": (100_000, lambda n: turtle(["u:a u:b u:c . " * min(n, 500_000), "\n"] * -(-n // 500_000))),
    "some faults on one line": (1000, lambda n: turtle((f"x:a x:p {i} . " * 29 + "u:a u:b u:c . ") for i in range(n))),
    "escaped IRI": (33_000, lambda n: turtle([f"<http://x/{'%41' * n}> x:size 2 .\n"])),
    "datatype IRI": (30_000, lambda n: turtle([f'x:a x:size "2"^^x:{"a" * n} .\n'])),
    "JSON objects": (
        50_000,
        lambda n: {
            "questions.json": "".join(
                json.dumps({"id": i, "question": f"Q{i}?", "answers": ["x"]}, indent=2) + "\n" for i in range(n)
            )
        },
    ),
    "small files": (1000, lambda n: {f"{i}.nt": f'<http://x/e{i}> <http://x/size> "{i}" .\n' for i in range(n)}),
    "bad lines": (1_000_000, lambda n: {"kb.nt": "<http://x/a> <http://x/b> junk .\n" * n}),
    "long column title": (
        10_000,
        lambda n: {"t.csv": f"name,{'a' * 100_000}\n" + "".join(f"n{i},{i}\n" for i in range(n))},
    ),
    "many columns": (
        500,
        lambda n: {"t.csv": "\n".join(",".join(f"{row}{i}" for i in range(n)) for row in ("c", "1", "2"))},
    ),
    "many superclasses": (1000, lambda n: turtle(f"x:e{i} a x:T . x:T x:subClassOf x:U{i} .\n" for i in range(n))),
    "small tables": (50, lambda n: {f"t{i}.csv": f"id,name,size\n1,a{i},3\n2,b{i},4\n" for i in range(n)}),
    "chain of subclasses": (
        300,
        lambda n: turtle(f"x:T{i} x:subClassOf x:T{i + 1} . x:e{i} a x:T{i} .\n" for i in range(n)),
    ),
}


def prepare(files: Files) -> str:
    """Until the planner is ready. Returns the time, and the refusal if there is one."""
    with TemporaryDirectory() as temporary:
        (folder := Path(temporary, "dump")).mkdir()
        for name, text in files.items():
            (folder / name).write_text(text)
        files.clear()
        start, store = time.perf_counter(), Store(Path(temporary, "store"))
        try:
            if (folder / "questions.json").exists():
                read_set([(None, folder / "questions.json")])
            else:
                settings = {"pull": {"dumps": [str(folder)]}, "parse": {"max_rejected_share": 0.05}}
                run_steps(Settings.model_validate(settings), store, select(until="train-planner"))
        except NumkbError as error:
            return f"{time.perf_counter() - start:.1f} s, refused ({str(error)[-70:]})"
        return f"{time.perf_counter() - start:.1f} s"


def _try(kind: str) -> None:
    logging.getLogger("numkb").setLevel(logging.ERROR)
    prepare(turtle(["x:a x:in x:c ; a x:T ."]))  # Imports and kernels are not timed.
    usual, make = KINDS[kind]
    for n in (usual, 10 * usual):
        outcome = prepare(make(n))
        print(
            f"{kind}, n = {n:,}: {outcome}; {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB",
            flush=True,
        )


def try_all(kinds: Iterable[str]) -> bool:
    """Each in a process of its own, which is ended at either cap. Returns whether none was."""
    failed = []
    for kind in kinds:
        (child := multiprocessing.get_context("spawn").Process(target=_try, args=[kind])).start()
        start, watched = time.monotonic(), psutil.Process(child.pid)
        while child.is_alive():
            if time.monotonic() - start > MOST_SECONDS or watched.memory_info().rss > MOST_BYTES:
                print(f"{kind}: past the cap of {MOST_SECONDS} s or {MOST_BYTES / 1e9:.0f} GB", flush=True)
                child.kill()
                child.join()
            child.join(0.05)
        failed += [kind] * bool(child.exitcode)
    return not failed
