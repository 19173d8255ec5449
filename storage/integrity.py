"""Whether a version's files are as its manifest says. A file is read only if it was touched since it last passed."""

import json
from contextlib import suppress
from typing import Any

from numkb.errors import Unavailable
from numkb.storage.backend import Backend, Stamp
from numkb.storage.manifest import Manifest


def flaws(backend: Backend, manifest: Manifest, thorough: bool = False) -> dict[str, str]:
    """What is wrong with each file that is not whole, by its name in the store. `thorough` reads every file."""
    stamps, passed = backend.stamps(manifest.place), _passed(backend, manifest)
    found, sound = {}, {}
    for file, stored in manifest.files.items():
        name, stamp = f"{manifest.place}/{file}", stamps.get(file)
        if stamp is None:
            found[name] = "is missing"
        elif stamp.size != stored.size:
            found[name] = f"has {stamp.size:,} bytes, not {stored.size:,}"
        elif (thorough or passed.get(file) != list(stamp)) and backend.sha256(name) != stored.sha256:
            found[name] = "has the wrong checksum"
        else:
            sound[file] = stamp
    if {file: list(stamp) for file, stamp in sound.items()} != passed:
        _note(backend, manifest, sound)
    return found


def mark_verified(backend: Backend, manifest: Manifest) -> None:
    """For files whose checksums were taken just now."""
    _note(
        backend,
        manifest,
        {file: each for file, each in backend.stamps(manifest.place).items() if file in manifest.files},
    )


def stamps_name(step: str, version: str) -> str:
    return f"stamps/{step}/{version}.json"


def _passed(backend: Backend, manifest: Manifest) -> dict[str, Any]:
    try:
        return dict(json.loads(backend.read(stamps_name(manifest.step, manifest.version)) or "{}"))
    except (ValueError, TypeError):
        return {}


def _note(backend: Backend, manifest: Manifest, stamps: dict[str, Stamp]) -> None:
    with suppress(OSError, Unavailable):  # It only saves time, and the store may be read-only.
        backend.write(stamps_name(manifest.step, manifest.version), stamps)
