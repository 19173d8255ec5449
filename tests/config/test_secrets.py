"""Passwords and tokens in the sources' URLs are used, and never written down."""

import base64
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numkb import NumkbError, Settings
from numkb.config.secrets import seal, unseal
from tests.helpers import ntriples, numkb, world

WORDS = st.text("abcXYZ019%._~$-", min_size=1, max_size=12).map("s3cr3t{}".format)


@given(WORDS, WORDS, st.sampled_from(["token", "X-Amz-Signature", "sig", "api_key", "pwd", "jwt"]))
@settings(max_examples=20)
def test_sealing_hides_only_the_secrets_and_can_be_undone(password, token, name):
    url = f"https://me:{password}@host/a@b/kb.nt?dl=1&{name}={token}#part"
    sealed = seal(url)
    assert "s3cr3t" not in sealed and "@host/a@b/kb.nt?dl=1&" in sealed
    assert (unseal(sealed), seal(sealed)) == (url, sealed)
    assert "s3cr3t" not in Settings(pull={"dumps": [url], "mirror": url, "checksums": {url: ""}}).model_dump_json()


def test_only_numkbs_own_variables_are_read(monkeypatch):
    monkeypatch.setenv("NUMKB_SECRET_MINE", "value")
    assert unseal("http://host/?a=${NUMKB_SECRET_MINE}&b=${HOME}") == "http://host/?a=value&b=${HOME}"
    with pytest.raises(NumkbError, match="needs the secret NUMKB_SECRET_OTHER"):
        unseal("http://host/?key=${NUMKB_SECRET_OTHER}")


def test_no_record_log_parameter_or_artifact_has_them(tmp_path):
    class Guarded(BaseHTTPRequestHandler):
        def do_GET(self):
            known = self.headers["Authorization"] == f"Basic {base64.b64encode(b'me:hunter2').decode()}"
            self.send_response(200 if known and self.path.endswith("token=opensesame") else 401)
            self.send_header("ETag", "1")
            self.end_headers()
            self.wfile.write(ntriples(*world(2)[0]).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Guarded) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://me:hunter2@127.0.0.1:{server.server_port}/kb.nt?token=opensesame"
        first = numkb("run", "--dump", url, "--until", "parse", cwd=tmp_path)
        assert "reuse" in numkb("run", "--from", "parse", "--until", "parse", "--dry-run", cwd=tmp_path).stdout
        server.shutdown()
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    everything = b"".join([*written, (first.stdout + first.stderr).encode()])
    assert b"NUMKB_SECRET_" in everything
    assert [secret for secret in (b"hunter2", b"opensesame") if secret in everything] == []
    assert {path.stat().st_mode & 0o77 for path in os.scandir(f"{os.environ['NUMKB_CACHE']}/secrets")} == {0}
