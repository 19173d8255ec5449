"""A Hugging Face Hub on loopback, with the routes and headers that huggingface_hub's client reads."""

import hashlib
import json
import re
import socket
import struct
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.servers.base import QuietHandler, running

ROUTES = {
    "info": re.compile(r"/api/models/(?P<name>[^/]+/[^/]+)(/revision/(?P<revision>[^/]+))?"),
    "file": re.compile(r"/(?P<name>[^/]+/[^/]+)/resolve/(?P<revision>[^/]+)/(?P<file>.+)"),
}


def commit_of(name):
    return hashlib.sha1(name.encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = {}
        """Each name's files and their contents."""
        self.absent = 401, {"X-Error-Message": "Invalid username or password."}
        """The answer for a model that is not there. This is the Hub's own to a user with no token."""
        self.faults = {}
        """For a pattern of "METHOD path": an iterator of statuses, (status, headers), "reset" or "silence"."""
        self.requests = []
        self.closing = threading.Event()


class _Handler(QuietHandler):
    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        hub.requests.append(request := f"{self.command} {path}")
        fault = next((next(each, None) for pattern, each in hub.faults.items() if re.search(pattern, request)), None)
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif fault == "silence":
            hub.closing.wait()
        elif fault:
            self.send(*(fault if isinstance(fault, tuple) else (fault, {})))
        else:
            self.send(*self._answer(path))

    do_HEAD = do_GET

    def _answer(self, path):
        route, asked = next(((name, m) for name, each in ROUTES.items() if (m := each.fullmatch(path))), (None, None))
        if route is None:
            return 404, {}
        if (files := self.server.models.get(asked["name"])) is None:
            return self.server.absent
        if asked["revision"] not in (None, "main", commit := commit_of(asked["name"])):
            return 404, {"X-Error-Code": "RevisionNotFound"}
        if route == "info":
            info = {"id": asked["name"], "sha": commit, "siblings": [{"rfilename": each} for each in sorted(files)]}
            return 200, {"Content-Type": "application/json"}, json.dumps(info).encode()
        if (content := files.get(asked["file"])) is None:
            return 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit}
        return 200, {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}, content


@contextmanager
def serving_hub():
    with running(Hub()) as hub:
        try:
            yield hub
        finally:
            hub.closing.set()
