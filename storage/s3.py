"""A store's files on S3, through fsspec. Credentials and the endpoint come from where AWS's own tools find them."""

import hashlib
import os
import random
import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from numkb.errors import NumkbError, Retryable, Unavailable
from numkb.storage.backend import Backend, Stamp
from numkb.storage.files import digest_of, json_bytes, replacing, user_cache

LEASE_SECONDS = 60
"""A lock that has not been renewed for so long has lost its holder."""
BLOCK = 1 << 24
_REFUSALS = ("NoCredentials", "PartialCredentials", "ProfileNotFound", "ParamValidation", "ValueError", "Permission")


class S3Backend(Backend):
    """`root` is this machine's folder for the store: its unfinished steps, and copies of the versions that it uses."""

    def __init__(self, url: str) -> None:
        if re.search("[@?#]", url):
            raise NumkbError(
                "The store's URL must be s3://BUCKET/PREFIX and no more. "
                "Put credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the server in AWS_ENDPOINT_URL."
            )
        self._top = "/".join(filter(None, url.removeprefix("s3://").split("/")))
        self._bucket = self._top.partition("/")[0]
        if not re.fullmatch(r"\w[\w.-]*", self._bucket, re.ASCII):
            raise NumkbError(f"{url} names no bucket. Write it as s3://BUCKET/PREFIX.")
        try:
            from s3fs import S3FileSystem
        except ImportError as error:
            raise NumkbError("A store on S3 needs an extra. Install numkb with it: pip install '.[s3]'") from error
        server = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        super().__init__(user_cache() / "stores" / f"{self._bucket}-{digest_of([server, self._top])[:12]}")
        self.address = f"s3://{self._top}"
        self._files = S3FileSystem(use_listings_cache=False)

    def where(self, name: str) -> str:
        return f"{self.address}/{name}"

    def read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError), self._asking():
            return bytes(self._files.cat_file(self.where(name)))
        return None

    def write(self, name: str, value: Any) -> None:
        with self._asking():
            self._files.pipe_file(self.where(name), json_bytes(value))

    def names(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError), self._asking():
            found = (
                path.removeprefix(f"{self._top}/{folder}").strip("/") for path in self._files.ls(self.where(folder))
            )
            return sorted(filter(None, found))
        return []

    def stamps(self, folder: str) -> dict[str, Stamp]:
        return {name: Stamp(about["size"], about["ETag"]) for name, about in self._under(folder).items()}

    def sha256(self, name: str) -> str:
        found = hashlib.sha256()
        with self._asking(), self._files.open(self.where(name), block_size=BLOCK, cache_type="none") as file:
            while block := file.read(BLOCK):
                found.update(block)
        return found.hexdigest()

    def remove(self, name: str) -> None:
        with self._asking():
            for path in [name] if name.endswith(".json") else [f"{name}/{each}" for each in self._under(name)]:
                self._files.rm_file(self.where(path))

    def upload(self, path: Path, name: str) -> None:
        with self._asking():
            self._files.put_file(str(path), self.where(name))

    def download(self, name: str) -> None:
        with suppress(FileNotFoundError), replacing(self.root / name) as draft, self._asking():
            self._files.get_file(self.where(name), str(draft))

    @contextmanager
    def lock(self, name: str, wait: bool = True, quiet: bool = False) -> Iterator[None]:
        """A lease. Each machine writes its own file and then looks for others', so plain S3 is enough.

        The file lock settles it within a machine, which can therefore take over its own lease at once after a crash.
        """
        with super().lock(name, wait, quiet):
            machine = digest_of([socket.gethostname(), str(self.root), self.root.stat().st_ino])[:16]
            own = f"locks/{name}/{machine}.json"
            for attempt in count():
                if self._alone(own):
                    break
                self.remove(own)
                if attempt == 3:
                    self._await(name, wait, quiet)
                time.sleep(random.uniform(0, min(0.2 * 2 ** min(attempt, 5), 5)))
            released = threading.Event()
            renewing = threading.Thread(target=self._renew, args=(own, released), daemon=True)
            renewing.start()
            try:
                yield
            finally:
                released.set()
                renewing.join()
                with suppress(Unavailable):
                    self.remove(own)

    def _alone(self, own: str) -> bool:
        """Ages are by the server's clock."""
        self.write(own, {})
        folder, _, name = own.rpartition("/")
        times = {other: about["LastModified"] for other, about in self._under(folder).items()}
        if (now := times.pop(name, None)) is None:
            return False
        return all((now - then).total_seconds() > LEASE_SECONDS for then in times.values())

    def _renew(self, own: str, released: threading.Event) -> None:
        while not released.wait(LEASE_SECONDS / 6):
            with suppress(Unavailable):
                self.write(own, {})

    def _under(self, folder: str) -> dict[str, dict[str, Any]]:
        start = f"{self._top}/{folder}/"
        with self._asking():
            found = self._files.find(self.where(folder), detail=True)
        return {path.removeprefix(start): about for path, about in found.items() if path.startswith(start)}

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """The server's own words are not passed on, since they can quote an access key."""
        try:
            yield
        except Exception as error:  # s3fs passes on the errors of botocore and aiohttp.
            code = (getattr(error.__cause__, "response", None) or {}).get("Error", {}).get("Code")
            cause = code or type(error).__name__
            if code == "NoSuchBucket":
                raise Unavailable(f"{self.address}: there is no bucket {self._bucket}. Create it first.") from None
            if isinstance(error, FileNotFoundError) or (type(error) is OSError and error.errno and not code):
                raise
            if type(error).__name__.startswith(_REFUSALS):
                raise Unavailable(
                    f"{self.address} cannot be used ({cause}). "
                    "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL."
                ) from None
            raise Retryable(f"{self.address} does not answer ({cause}). Check the server, and try again.") from None
