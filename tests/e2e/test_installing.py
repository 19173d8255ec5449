"""The Makefile, and the GPU build of FAISS against later installs. Pip is real, and the wheels are tiny."""

import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import pip
import pytest
from packaging.requirements import Requirement

from numkb.runs.doctor.faiss_gpu import REQUIREMENT, is_offered
from tests.helpers import ROOT


def write_wheel(folder, name, version, files, requires=None):
    info = f"{name}-{version}.dist-info"
    needs = f"Requires-Dist: {requires}\n" if requires else ""
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name.replace('_', '-')}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)


@pytest.mark.skipif(not is_offered(), reason="faiss-gpu is not built for this system")
def test_no_later_install_overwrites_the_pinned_gpu_build(tmp_path):
    pinned = REQUIREMENT.partition("==")[2]
    write_wheel(tmp_path, "faiss_cpu", "1.0", {"faiss/__init__.py": "print('cpu')"})
    write_wheel(tmp_path, "cuda_library", "1.0", {"cuda_library.py": ""})
    for version in (pinned, "99.0"):
        module = f"import cuda_library; print('gpu {version}')"
        write_wheel(tmp_path, "faiss_gpu", version, {"faiss/__init__.py": module}, "cuda-library")
    venv.create(tmp_path / "env", symlinks=True)
    (next((tmp_path / "env").glob("lib/*/site-packages")) / "pip").symlink_to(Path(pip.__file__).parent)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}

    def python(*arguments):
        done = subprocess.run(
            [tmp_path / "env/bin/python", *arguments], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def installer(call):
        """It is imported with this environment's packages, and then sees only the new one's."""
        lent = [str(ROOT), sysconfig.get_path("purelib")]
        return python(
            "-c",
            f"import sys; sys.path += {lent}; from numkb.runs.doctor.faiss_gpu import *; del sys.path[-2:]; {call}",
        )

    python("-m", "pip", "install", "faiss-cpu", "faiss-gpu", "--no-deps")
    assert installer("print(*in_site_packages(), is_installed())") == "faiss-cpu faiss-gpu False"
    installer("install()")
    python("-m", "pip", "install", "--force-reinstall", "faiss-cpu")
    assert python("-c", "import faiss") == f"gpu {pinned}"
    assert installer("print(*in_site_packages(), is_installed()); remove()") == "faiss-cpu True"
    assert python("-c", "import faiss") == "cpu"


def test_the_gpu_build_has_one_version_and_only_linux_requires_faiss():
    assert REQUIREMENT in (ROOT / "constraints.txt").read_text().splitlines()
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    (faiss,) = (each for each in required if each.name.startswith("faiss"))
    assert [each for each in ("linux", "darwin", "win32") if faiss.marker.evaluate({"sys_platform": each})] == ["linux"]


@pytest.mark.skipif(sys.platform == "win32", reason="it sets OS to stand in for Windows")
@pytest.mark.parametrize(("system", "folder"), [("Windows_NT", "Scripts"), ("", "bin")])
def test_make_finds_the_environments_programs(system, folder):
    command = ["make", "--dry-run", "--always-make", "run", "test", "lint", f"OS={system}"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"\.venv/(\w+)[/:]", said)) == {folder}
