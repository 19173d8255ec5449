"""The wheel, built from the source distribution, works outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import yaml

from tests.helpers import ROOT, SMALL, numkb


def test_the_default_job_from_a_wheel_beside_the_users_own_models_package(tmp_path):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "*.egg-info")
    source = shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=ignored)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
    expected = {
        os.path.relpath(f"{folder}/{name}", source)
        for folder, _, files in os.walk(source / "numkb", followlinks=True)
        for name in files
    }
    assert names == expected

    work = tmp_path / "work"
    for package in ("models", "tasks", "flows", "storage"):
        (work / package).mkdir(parents=True)
        (work / package / "__init__.py").write_text("raise SystemExit('the wrong package')")
    (work / "small.yaml").write_text(yaml.safe_dump(SMALL))
    env = {"PYTHONPATH": os.pathsep.join([str(work), str(tmp_path / "site")])}
    numkb("run", "small.yaml", cwd=work, env=env)
    assert list((tmp_path / "site").rglob("*.nbi")), "the kernels were compiled elsewhere"
    question = ["ask", "which is the most populous city in China", "--topic", "https://sws.geonames.org/1814991/"]
    assert numkb(*question, cwd=work, env=env).stdout.startswith("Shanghai")
