"""`numkb run --until graph` at two sizes: python -m benchmarks.scale FOLDER_OF_DBPEDIA_FILES [MILLIONS...]

The dumps are renamed copies of the real files. In each copy a tenth of the links lead into the first copy.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from isal import igzip

from benchmarks.measure import bytes_in, usage
from numkb.storage.store import Store

RESOURCE = b"<http://dbpedia.org/resource/"


def write_copies(source: Path, folder: Path, triples: int) -> None:
    lines = [line for path in sorted(source.glob("*.gz")) for line in igzip.open(path)]
    linking = b"".join(lines[::10])
    others = b"".join(line for number, line in enumerate(lines) if number % 10)
    folder.mkdir()
    for copy in range(max(1, round(triples / len(lines)))):
        renamed = RESOURCE + b"c%d_" % copy
        with igzip.open(folder / f"copy{copy:03}.nt.gz", "wb", compresslevel=1) as file:
            file.write(others.replace(RESOURCE, renamed))
            file.write(linking.replace(RESOURCE, renamed).replace(b"> " + renamed, b"> " + RESOURCE + b"c0_"))


def main(source: Path, millions: list[int]) -> None:
    first = None
    for size in millions:
        with TemporaryDirectory() as temporary:
            dump, store = Path(temporary, "dump"), Store(Path(temporary, "store"))
            write_copies(source, dump, size * 1_000_000)
            command = [sys.executable, "-m", "numkb", "run", "--dump", dump, "--until", "graph", "--store", store.root]
            used, again = usage(command, store.root), usage(command)
            manifests = {step: store.current(step).manifest for step in ("parse", "normalise", "graph")}
            steps = sum(manifest.seconds for manifest in manifests.values())
            first = first or (used.seconds, steps)
            print(f"{manifests['parse'].counts['triples']:,} triples, {manifests['graph'].counts['nodes']:,} entities")
            print(f"  command {used.seconds:.0f} s ({used.seconds / first[0]:.1f} times the first size)")
            each = ", ".join(f"{step} {manifest.seconds:.0f} s" for step, manifest in manifests.items())
            print(f"  steps {steps:.0f} s ({steps / first[1]:.1f} times the first size): {each}")
            print(f"  peak memory {used.memory / 1e9:.2f} GB")
            print(f"  store {bytes_in(store.root) / 1e9:.2f} GB, at most {used.disk / 1e9:.2f} GB while running")
            print(f"  a second run, with nothing to do: {again.seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or [10, 100])
