"""A Databus and its download server, on loopback.

The routes follow `server/app/api/routes/version.js` and `server/app/common/get-linked-data.js` in `dbpedia/databus`:
a page is JSON-LD unless HTML is accepted, compacted or as the triple store writes it, and a file's id redirects with
307. The shapes are those of that repository's `docs/quickstart-examples.md`, and those that the Databus's own Python
client reads. The names and dates are those in public download scripts.
"""

import hashlib
import json
from http.server import ThreadingHTTPServer
from urllib.parse import unquote

from tests.servers.base import QuietHandler, running

DATABUS, DCAT = "https://dataid.dbpedia.org/databus#", "http://www.w3.org/ns/dcat#"
GROUPS = {
    "labels": "generic",
    "instance-types": "mappings",
    "mappingbased-objects": "mappings",
    "mappingbased-literals": "mappings",
    "specific-mappingbased-properties": "mappings",
}
_PLAIN = ("lang={}.ttl.bz2", "lang={}_transitive.ttl.bz2")
_KEYED = ("inference=specific_lang={}.ttl.bz2", "inference=transitive_lang={}.ttl.bz2")
TYPES = {
    "2016.10.01": _PLAIN,
    "2018.12.01": _PLAIN,
    "2019.09.01": _PLAIN,
    "2020.10.01": _KEYED,
    "2021.03.01": tuple(name.replace(".bz2", ".bzip2") for name in _KEYED),
    "2021.06.01": ("lang={}_specific.ttl.bz2", "lang={}_transitive.ttl.bz2"),
    "2021.12.01": _KEYED,
    "2022.12.01": _KEYED,
}
"""By release, how the names of the specific and of the transitive types end."""
LABELS_DATED = {"2018.12.01": "2018.12.14", "2019.09.01": "2019.08.30"}
"""The releases in which the group `generic` has a date of its own."""


def on_download_server(name):
    """There a variant other than the language is a bare tag at the end."""
    for tag in ("specific", "transitive"):
        if f"_inference={tag}" in name:
            name = name.replace(f"_inference={tag}", "").replace(".ttl", f"_{tag}.ttl")
    return name.replace(".bzip2", ".bz2")


def release(version, content, languages=("en",)):
    """Each file's artifact, version, name and bytes. `content` gives the wanted ones, and the others are decoys."""
    specific, transitive = TYPES.get(version, _KEYED)
    for language in languages:
        for artifact in GROUPS:
            dated = LABELS_DATED.get(version, version) if artifact == "labels" else version
            wanted = specific if artifact == "instance-types" else "lang={}.ttl.bz2"
            others = {"instance-types": [transitive], "mappingbased-objects": ["lang={}_disjointDomain.ttl.bz2"]}
            for ending in others.get(artifact, []):
                yield artifact, dated, f"{artifact}_{ending.format(language)}", b"a decoy"
            yield artifact, dated, f"{artifact}_{wanted.format(language)}", content(artifact, language)


class Databus(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.artifacts, self.stored, self.asked = {}, {}, []
        self.compacts, self.down = True, False

    def publish(self, files):
        for artifact, version, name, content in files:
            path = f"/dbpedia/{GROUPS[artifact]}/{artifact}"
            self.stored[place := f"/repo{path}/{version}/{on_download_server(name)}"] = content
            self.artifacts.setdefault(path, {}).setdefault(version, {})[name] = place

    def downloads(self):
        return [path for path in self.asked if path in self.stored]

    def artifact_page(self, path):
        versions = [{"@id": f"{self.url}{path}/{version}"} for version in self.artifacts[path]]
        if not self.compacts:
            return {"@graph": [{"@id": self.url + path, f"{DATABUS}hasVersion": versions}]}
        return {
            "@context": f"{self.url}/res/context.jsonld",
            "@id": self.url + path,
            "@type": "Artifact",
            "databus:hasVersion": versions if len(versions) > 1 else versions[0],
        }

    def version_page(self, path, version):
        id_, parts = f"{self.url}{path}/{version}", []
        for name, place in self.artifacts[path][version].items():
            file, download = f"{id_}/{name}", self.url + place.replace("=", "%3d")
            checksum = hashlib.sha256(self.stored[place]).hexdigest()
            if self.compacts:
                part = {"@type": "Part", "file": file, "downloadURL": download, "sha256sum": checksum}
                part |= {"formatExtension": "ttl", "compression": name.rpartition(".")[2]}
                part["dcat:byteSize"] = len(self.stored[place])
            else:
                part = {"@type": f"{DATABUS}Part", f"{DATABUS}sha256sum": [{"@value": checksum}]}
                part |= {f"{DATABUS}file": [{"@id": file}], f"{DCAT}downloadURL": [{"@id": download}]}
            parts.append({"@id": f"{id_}#{name}"} | part)
        whole = {"@id": id_, "@type": "Version", "hasVersion": version, "distribution": [p["@id"] for p in parts]}
        return {"@context": f"{self.url}/res/context.jsonld", "@graph": [whole, *parts]}


class _Handler(QuietHandler):
    def do_GET(self):
        bus, path = self.server, unquote(self.path)
        bus.asked.append(path)
        steps = path.split("/")
        artifact, rest = "/".join(steps[:4]), steps[4:]
        versions = bus.artifacts.get(artifact)
        if bus.down:
            return self.reply(503)
        if path in bus.stored:
            return self.reply(200, bus.stored[path])
        if not versions or (rest and rest[0] not in versions) or (rest[1:] and rest[1] not in versions[rest[0]]):
            return self.reply(404, b"Not found")
        if rest[1:]:
            return self.reply(307, Location=bus.url + versions[rest[0]][rest[1]])
        if "html" in self.headers.get("Accept", ""):
            return self.reply(200, b"<!DOCTYPE html>")
        page = bus.version_page(artifact, rest[0]) if rest else bus.artifact_page(artifact)
        return self.reply(200, json.dumps(page).encode(), **{"Content-Type": "application/ld+json"})

    do_HEAD = do_GET

    def reply(self, status, body=b"", **headers):
        self.send(status, headers, body)


def serving():
    return running(Databus())
