"""The wheel, built from the source distribution, works outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from tests.helpers import ROOT, numkb


def test_the_default_kb_and_a_model_from_a_wheel_beside_the_users_own_models_package(tmp_path):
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
    assert names == expected > {"numkb/prefect.yaml"}

    work = tmp_path / "work"
    for package in ("models", "tasks", "flows", "storage"):
        (work / package).mkdir(parents=True)
        (work / package / "__init__.py").write_text("raise SystemExit('the wrong package')")
    env = {"PYTHONPATH": os.pathsep.join([str(work), str(tmp_path / "site")])}
    numkb("run", "--until", "normalise", cwd=work, env=env)
    assert list((tmp_path / "site").rglob("*.nbi")), "the kernels were compiled elsewhere"
    assert "Shanghai" in numkb("values", "population", "--json", cwd=work, env=env).stdout
    store = shutil.copytree(ROOT / "tests" / "stores" / "format-1", work / "store")
    question = "which town in Land1 has the largest population"
    assert numkb("ask", question, "--store", store, cwd=work, env=env).stdout.startswith("Town1_")
