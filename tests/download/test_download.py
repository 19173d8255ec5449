"""Downloads, against a loopback server that can cut, stall and corrupt its replies."""

import gzip
import hashlib
import io
import re
import shutil
import tarfile
import threading
import zipfile
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from numkb.config.settings import PullSettings
from numkb.download.parts import Part, part_files
from numkb.download.transfer import Remote
from numkb.engine.context import stop
from numkb.engine.plan import plan
from numkb.errors import NotFetched, NumkbError
from numkb.storage.files import write_json
from numkb.storage.store import Store
from numkb.tasks.dag import select
from numkb.tasks.prepare.pull.question_sets import CWQ, question_files
from numkb.tasks.prepare.pull.sources import FREEBASE, dump_files, path_problems
from tests.helpers import settings_for

BODY = bytes(range(256)) * 400


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        site = self.server
        content = site.files.get(self.path)
        if content is None or isinstance(content, str):
            return self.reply(302 if content else 404, {"Location": content or ""})
        fault = site.faults.pop(0) if site.faults and self.command == "GET" else None
        if isinstance(fault, tuple):
            return self.reply(*fault)
        wanted = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(wanted[1]) if wanted and fault != "ignore range" else 0
        if start >= len(content):
            return self.reply(416, {"Content-Range": f"bytes */{len(content)}"})
        headers = {"ETag": f'"{sha256(content)[:8]}"', "Content-Length": len(content) - start}
        if site.mirrors:  # Each reply comes from another machine, with its own copy of the file.
            headers |= {"ETag": f'"{len(site.sent)}"', "Last-Modified": formatdate(len(site.sent), usegmt=True)}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        self.reply(206 if start else 200, headers)
        if self.command == "GET":
            body = content[start:][::-1] if fault == "corrupt" else content[start:]
            body = body[:10_000] if fault in ("cut", "stall") else body
            site.sent.append((self.path, start, len(body)))
            self.wfile.write(body)
            if fault == "stall":
                site.closing.wait()
        return None

    def reply(self, status, headers):
        self.send_response(status)
        for name, value in ({"Content-Length": 0} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.faults, server.sent = {"/kb.nt": "/moved", "/moved": BODY}, [], []
    server.url, server.closing = f"http://127.0.0.1:{server.server_port}", threading.Event()
    server.mirrors = False
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(stop, "wait", asked.append)
    return asked


@pytest.fixture
def pull(site, tmp_path, pauses):
    def run(**settings):
        settings = PullSettings(**{"dumps": [f"{site.url}/kb.nt"], "databus": site.url, "timeout": 1} | settings)
        return [file.path.read_bytes() for file in dump_files(settings, Store(tmp_path / "store"))]

    return run


def test_a_file_is_downloaded_again_only_when_it_changes(site, pull):
    assert pull() == pull() == [BODY]
    assert len(site.sent) == 1
    site.files["/moved"] = BODY[::-1]
    assert pull() == [BODY[::-1]]


def test_cut_and_stalled_replies_resume_where_they_ended(site, pull):
    site.faults += ["cut", "stall", "cut", "cut"]
    assert pull(retries=1) == [BODY]
    assert [start for _, start, _ in site.sent] == [0, 10_000, 20_000, 30_000, 40_000]


def test_a_server_that_ignores_ranges(site, pull):
    site.faults += ["cut", "ignore range"]
    assert pull() == [BODY]


@pytest.mark.parametrize("changed", [False, True])
def test_the_next_run_resumes_but_never_joins_two_different_files(site, pull, changed):
    site.faults += ["cut"]
    with pytest.raises(NumkbError, match="Run again to resume"):
        pull(retries=0)
    site.files["/moved"] = expected = BODY[::-1] if changed else BODY
    assert pull() == [expected]
    assert site.sent[-1][1] == (0 if changed else 10_000)


@pytest.mark.parametrize(("published", "starts"), [(True, [0, 10_000, 20_000]), (False, [0, 0, 0])])
def test_a_published_checksum_lets_a_download_resume_from_another_of_a_hosts_mirrors(site, pull, published, starts):
    site.mirrors = True
    site.faults += ["cut", "cut"] if published else ["cut", None, "cut", None]
    assert pull(checksums={"kb.nt": f"sha1:{hashlib.sha1(BODY).hexdigest()}" if published else ""}) == [BODY]
    assert [start for _, start, _ in site.sent if published or not start] == starts


@pytest.mark.parametrize("stale", [BODY[::-1], BODY + b"longer"], ids=["same size", "longer"])
def test_parts_of_two_different_files_fail_the_checksum_and_are_fetched_anew(site, pull, stale):
    checksums = {"kb.nt": f"sha256:{sha256(BODY)}"}
    site.files["/moved"] = stale
    site.faults += ["cut"]
    with pytest.raises(NumkbError, match="Run again to resume"):
        pull(checksums=checksums, retries=0)
    site.files["/moved"] = BODY
    assert pull(checksums=checksums) == [BODY]
    assert site.sent[-1][1:] == (0, len(BODY))


@pytest.mark.parametrize("published", [True, False])
@pytest.mark.parametrize("held", [10_000, len(BODY)])
def test_a_part_whose_note_is_lost_is_resumed_only_under_a_checksum(site, pull, tmp_path, published, held):
    checksums = {"kb.nt": f"sha256:{sha256(BODY)}" if published else ""}
    site.faults += ["cut"]
    with pytest.raises(NumkbError, match="Run again to resume"):
        pull(checksums=checksums, retries=0)
    (note,) = tmp_path.glob("store/downloads/partial/*.json")
    note.write_text("")
    note.with_suffix("").write_bytes(BODY[:held])
    assert pull(checksums=checksums) == [BODY]
    assert sum(size for _, _, size in site.sent[1:]) == len(BODY) - held * published


@pytest.mark.parametrize(("published", "downloads"), [(True, 1), (False, 2)])
def test_an_emptied_record_costs_a_download_only_where_no_checksum_tells(site, pull, tmp_path, published, downloads):
    checksums = {"kb.nt": f"sha1:{hashlib.sha1(BODY).hexdigest()}" if published else ""}
    pull(checksums=checksums)
    for path in [*tmp_path.glob("store/downloads/records/*"), *tmp_path.glob("store/cache/*/*")]:
        path.write_text("")
    assert pull(checksums=checksums) == pull(checksums=checksums) == [BODY]
    assert len(site.sent) == downloads


def test_a_record_of_the_first_release_still_counts(site, pull, tmp_path):
    pull()
    (record,) = tmp_path.glob("store/downloads/records/*")
    stamp = {"size": len(BODY), "time": None, "etag": f'"{sha256(BODY)[:8]}"'}
    write_json(record, {"sha256": sha256(BODY), "stamp": stamp})
    assert pull() == [BODY]
    assert len(site.sent) == 1


@pytest.mark.parametrize("name", ["a%00b.nt", "a" * 300 + ".nt", "%C3%A9" * 200 + ".nt", "%ff.nt", "%2e%2e"], ids=len)
def test_a_url_may_end_in_a_name_that_no_file_can_have(site, pull, name):
    site.files[f"/{name}"] = BODY
    assert pull(dumps=[f"{site.url}/{name}"]) == [BODY]


def test_a_mirrors_token_follows_the_files_name(site, pull):
    site.files["/mirror/kb.nt?token=abc"] = b"mirrored"
    assert pull(mirror=f"{site.url}/mirror/?token=abc") == [b"mirrored"]


def test_pauses_double_and_honour_retry_after(site, pull, pauses):
    site.faults += [(503, {}), (500, {}), (429, {"Retry-After": 30}), (503, {"Retry-After": "soon"})]
    assert pull() == [BODY]
    assert pauses == [1, 2, 30, 8]


def test_a_dead_link_is_not_retried_and_shows_no_secret(site, pull, pauses):
    with pytest.raises(NumkbError, match=r"/gone\.nt: the server answered 404") as error:
        pull(dumps=[site.url.replace("//", "//me:secret@") + "/gone.nt?token=secret"])
    assert pauses == []
    assert "secret" not in str(error.value)


def test_a_link_that_dies_later_leaves_the_copy_in_use(site, pull):
    pull()
    site.files.clear()
    assert pull() == [BODY]


def test_a_corrupt_reply_is_fetched_again_once(site, pull):
    site.faults += ["corrupt"] * 3
    checksums = {"kb.nt": f"sha1:{hashlib.sha1(BODY).hexdigest()}"}
    with pytest.raises(NumkbError, match="sha1 checksum"):
        pull(checksums=checksums)
    assert pull(checksums=checksums) == [BODY]


def test_free_disk_is_checked_before_a_byte_is_written(pull, monkeypatch, tmp_path):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(NumkbError, match="Free some space"):
        pull()
    assert list(tmp_path.glob("store/downloads/partial/*")) == []


def test_a_dry_run_downloads_nothing(site, tmp_path):
    planned = plan(settings_for(f"{site.url}/kb.nt"), Store(tmp_path), select(until="pull"))
    assert planned == {"pull": "kb.nt is to be downloaded"}
    assert site.sent == []


def test_a_mirror_serves_named_sources_and_their_checksums_still_hold(site, pull, tmp_path):
    name = FREEBASE.name
    site.files[f"/mirror/{name}"] = BODY
    (tmp_path / name).write_bytes(BODY)
    for mirror in (f"{site.url}/mirror/", str(tmp_path)):
        with pytest.raises(NumkbError, match="sha1 checksum"):
            pull(dumps=["freebase"], mirror=mirror)
        assert pull(dumps=["freebase"], mirror=mirror, checksums={name: f"sha256:{sha256(BODY)}"}) == [BODY]
    with pytest.raises(NumkbError, match=r"(?s)5 problems.*labels_lang=en\.ttl\.bz2"):
        pull(dumps=["dbpedia"], mirror=str(tmp_path))


def archive(name, members):
    content = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(content, "w") as packed:
            for member, body in members.items():
                packed.writestr(member, body)
    else:
        with tarfile.open(fileobj=content, mode="w:gz") as packed:
            for member, body in members.items():
                (info := tarfile.TarInfo(member)).size = len(body)
                packed.addfile(info, io.BytesIO(body))
    return content.getvalue()


def test_named_question_sets_come_from_the_mirror(site, tmp_path):
    content = archive("WebQSP.zip", {f"WebQSP/data/WebQSP.{split}.json": split for split in ("train", "test")})
    site.files |= {f"/{part.name}": b"[]" for part in CWQ.values()} | {"/WebQSP.zip": content}
    settings, store = PullSettings(mirror=site.url, checksums={"WebQSP.zip": ""}), Store(tmp_path)
    assert [split for split, _ in question_files("cwq", settings, store)] == ["train", "dev", "test"]
    found = question_files("webqsp", settings, store)
    assert [(split, file.path.read_text()) for split, file in found] == [("train", "train"), ("test", "test")]


def forms_of(body):
    members = {"set/literals/a.txt": b"a namesake", "../a.txt": body}
    return {"a.txt": body, "a.txt.gz": gzip.compress(body), "set.tar.gz": archive("set.tar.gz", members)}


@pytest.fixture
def part(site):
    return Part("a.txt", f"sha256:{sha256(BODY)}", Remote(f"{site.url}/home/set.tar.gz", "set.tar.gz"))


def test_a_part_comes_from_its_own_archive(site, part, tmp_path):
    site.files["/home/set.tar.gz"] = forms_of(BODY)["set.tar.gz"]
    with pytest.raises(NotFetched):
        part_files([part], PullSettings(), Store(tmp_path), fetch=False)
    assert part_files([part], PullSettings(), Store(tmp_path), fetch=True)[0].path.read_bytes() == BODY


@pytest.mark.parametrize("name", forms_of(b""))
@pytest.mark.parametrize("served", [False, True])
def test_a_mirror_may_hold_a_part_in_any_form_and_its_checksum_holds(site, part, pauses, tmp_path, name, served):
    (folder := tmp_path / "mirror" / "some" / "where").mkdir(parents=True)
    mirror = [f"{site.url}/empty", f"{site.url}/full" if served else str(tmp_path / "mirror")]

    def held(body, store, fetch=True):
        site.files[f"/full/{name}"] = content = forms_of(body)[name]
        (folder / name).write_bytes(content)
        return part_files([part], PullSettings(mirror=mirror), Store(tmp_path / store), fetch)[0]

    with pytest.raises(NumkbError, match=r"a\.txt.*sha256 checksum"):
        held(b"something else", "first")
    file = held(BODY, "second")
    assert (file.name, file.sha256) == ("a.txt", sha256(BODY))
    assert part_files([part], PullSettings(mirror=mirror), Store(tmp_path / "second"), fetch=False) == [file]


def test_what_is_wrong_with_a_mirror_is_named(site, part, tmp_path):
    def obtain(mirror):
        return part_files([part], PullSettings(mirror=mirror), Store(tmp_path / ".store"), fetch=True)

    for mirror in (site.url, str(tmp_path)):
        with pytest.raises(NumkbError, match=r"lacks set\.tar\.gz \(or a\.txt, or a\.txt\.gz\)"):
            obtain(mirror)
    for name in ("a.txt.gz", "set.tar.gz"):
        (tmp_path / name).write_bytes(forms_of(BODY)[name][:-200])
        with pytest.raises(NumkbError, match=f"{name} is cut short"):
            obtain(str(tmp_path))
    assert path_problems(PullSettings(mirror=[str(tmp_path), "gone"]), None) == [
        "pull.mirror: there is no folder gone."
    ]
