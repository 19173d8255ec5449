"""The paths and URLs that a user gives."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from numkb.config.secrets import unseal
from numkb.config.settings import PullSettings
from numkb.download.http import check_url
from numkb.download.mirror import LONGEST_NAME, as_path, places
from numkb.download.transfer import Remote
from numkb.errors import NumkbError


def unsealed(settings: PullSettings) -> PullSettings:
    checksums = {unseal(name): checksum for name, checksum in settings.checksums.items()}
    dumps, mirror = list(map(unseal, settings.dumps)), list(map(unseal, places(settings)))
    return settings.model_copy(
        update={"dumps": dumps, "mirror": mirror, "checksums": checksums, "databus": unseal(settings.databus)}
    )


def existing(text: str, what: str, names: tuple[str, ...]) -> Path:
    path = as_path(text)
    if not text or not (path.is_file() or path.is_dir()):
        raise NumkbError(f"{what} {text}: there is no such file or folder. Give a path, a URL, or {', '.join(names)}.")
    return path


def remote_at(url: str) -> Remote:
    """The file is named after the end of the URL, as far as a file can be."""
    check_url(url)
    name = unquote(urlsplit(url).path).replace("\\", "/").rstrip("/").rpartition("/")[2]
    name = re.sub(r"[\x00-\x1f]", "_", name).encode()[-LONGEST_NAME:].decode(errors="ignore")
    return Remote(url, name if name.strip(".") else "download")
