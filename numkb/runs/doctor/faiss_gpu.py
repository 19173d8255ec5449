"""Installs FAISS's GPU build where no later install can overwrite it.

Both builds provide the module `faiss`, and pip would put back `faiss-cpu`, which numkb requires, at every install of
numkb or an extra. So `faiss-cpu` stays, and the GPU build gets a folder of its own that is earlier on Python's path.
"""

import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from numkb.errors import NumkbError

REQUIREMENT = "faiss-gpu==1.15.1"
"""Meta's own wheel, for CUDA 12. `constraints.txt` has the same version."""
_NAME = "numkb-faiss-gpu"


def is_offered() -> bool:
    return sys.platform == "linux" and platform.machine() == "x86_64"


def in_site_packages() -> list[str]:
    """The builds that pip has put in its usual places."""
    path = [each for each in sys.path if Path(each).name != _NAME]
    return [name for name in ("faiss-cpu", "faiss-gpu") if list(metadata.distributions(name=name, path=path))]


def is_installed() -> bool:
    """Whether the pinned version is in its own folder."""
    found = metadata.distributions(name="faiss-gpu", path=[str(_folder())])
    return _pointer().exists() and REQUIREMENT in [f"faiss-gpu=={each.version}" for each in found]


def install() -> None:
    remove()
    try:
        if "faiss-gpu" in in_site_packages():  # Its files and those of the CPU build may be mixed.
            _pip("uninstall", "--yes", "faiss-gpu", "faiss-cpu")
            _pip("install", "faiss-cpu")
        _pip("install", "--no-deps", "--target", str(_folder()), REQUIREMENT)
        _pointer().write_text(f"import sys; sys.path.insert(0, {str(_folder())!a})\n", "ascii")
        _pip("install", REQUIREMENT)  # Now pip finds it, and adds only its CUDA libraries, in the usual place.
    except BaseException:
        remove()
        raise


def remove() -> None:
    _pointer().unlink(missing_ok=True)
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return Path(sysconfig.get_path("platlib"), _NAME)


def _pointer() -> Path:
    """Python runs this file's line whenever it starts."""
    return _folder().with_suffix(".pth")


def _pip(*arguments: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments]).returncode:
        raise NumkbError(
            f"`pip {' '.join(arguments)}` failed, for the cause above, so faiss-gpu is not installed. "
            "Mend that and try again, or go on with faiss-cpu."
        )
