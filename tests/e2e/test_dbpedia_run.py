"""`numkb run --dump dbpedia` as a user runs it, on DBpedia's own data under the Databus's own names."""

import bz2
import gzip
import json

import yaml

from numkb.storage.store import Store
from tests.helpers import TINY, numkb, shared
from tests.servers.databus import release, serving


def test_from_the_databus_to_a_right_answer(tmp_path):
    def content(artifact, language):
        """Packing is told by content, so only the smallest file is repacked: bzip2 is slow to write."""
        packed = shared(f"dbpedia-2014/{artifact}_lang={language}.ttl.gz").read_bytes()
        return bz2.compress(gzip.decompress(packed), 1) if artifact.startswith("specific") else packed

    (tmp_path / "small.yaml").write_text(yaml.safe_dump(TINY))
    with serving() as bus:
        bus.publish(release("2021.12.01", lambda *_: b"an earlier release"))
        bus.publish(release("2022.12.01", content))
        bus.publish([("labels", "2023.03.01", "labels_lang=en.ttl.bz2", b"a release of labels alone")])
        done = numkb("run", "small.yaml", "--dump", "dbpedia", "--set", f"pull.databus={bus.url}", cwd=tmp_path)
    store = Store(tmp_path / ".numkb")
    assert "Hits@1" in done.stdout and store.versions("evaluate")
    assert "instance-types_inference=specific_lang=en.ttl.bz2" in store.current("pull").manifest.details["paths"]
    assert store.current("parse").manifest.counts["triples"] > 2_000_000

    # The question is QALD-9's, and its answer was computed on this data by its own query.
    asked = "What is the highest mountain in Australia?"
    rows = map(json.loads, shared("questions/dbpedia-2014.jsonl").read_text().splitlines())
    (gold,) = [row["answers"] for row in rows if row["question"] == asked]
    answers = json.loads(numkb("ask", asked, "--json", cwd=tmp_path).stdout)["answers"]
    assert [answers[0]["iri"]] == gold
