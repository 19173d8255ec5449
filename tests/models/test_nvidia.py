"""An NVIDIA card that torch cannot use is never passed over in silence."""

import sys

import pytest
import torch

from numkb.errors import NumkbError
from numkb.models import device, nvidia
from numkb.models.device import cuda_problem, pick_device

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for nvidia-smi is a shell script")

SMI = """#!/bin/sh
# After NVIDIA's manual: a line of comma-separated values for each card, and status 2 for an invalid argument.
[ {status} = 0 ] || {{ echo "{failure}"; exit {status}; }}
for argument; do
  case $argument in --query-gpu=*) fields=${{argument#*=}} ;; --format=csv*) format=$argument ;; *) exit 2 ;; esac
done
IFS=,
for field in $fields; do
  case $field in
    name) value="{name}" ;; driver_version) value="{driver}" ;; compute_cap) value="{capability}" ;; *) value= ;;
  esac
  [ "$value" ] || {{ echo "Field \\"$field\\" is not a valid field to query."; exit 2; }}
  line="${{line:+$line, }}$value"
done
case "$format" in *noheader*) ;; *) echo "$fields" ;; esac
echo "$line"
"""
FAILURES = {
    6: "No devices were found",
    9: "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.",
    255: "Failed to initialize NVML: Driver/library version mismatch",
}
CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def make(
        wheel="13.0", name="NVIDIA L4", driver="580.65.06", capability="8.9", status=0, bus="0x030200", sees=False
    ):
        """With no `status`, there is no nvidia-smi. `bus` is the class of the PCI device that NVIDIA made."""
        if status is not None:
            facts = {"name": name, "driver": driver, "capability": capability, "failure": FAILURES.get(status)}
            (smi := tmp_path / "nvidia-smi").write_text(SMI.format(status=status, **facts))
            smi.chmod(0o755)
        (slot := tmp_path / "pci" / "0000:01:00.0").mkdir(parents=True)
        (slot / "vendor").write_text("0x10de\n" if bus else "0x8086\n")
        (slot / "class").write_text(f"{bus or '0x030000'}\n")
        monkeypatch.setattr(nvidia, "PCI_DEVICES", slot.parent)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(torch.version, "cuda", wheel)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        answers = {"is_available": sees, "device_count": int(sees), "current_device": 0, "get_device_name": name}
        answers |= {
            "get_arch_list": CUDA_13,
            "get_device_capability": tuple(map(int, capability.replace(".", " ").split())),
        }
        for function, answer in answers.items():
            monkeypatch.setattr(torch.cuda, function, lambda *_, answer=answer: answer)

    device._warn_of_idle_card.cache_clear()
    yield make
    device._warn_of_idle_card.cache_clear()


@pytest.mark.parametrize(
    ("facts", "said"),
    [
        ({"wheel": None}, ["NVIDIA L4", "built without CUDA", "build for CUDA 13"]),
        ({"wheel": None, "driver": "550.127.05"}, ["built without CUDA", "build for CUDA 12.6"]),
        ({"wheel": None, "driver": "470.256.02", "capability": ""}, ["driver to 580", "build for CUDA 13"]),
        ({"driver": "550.127.05"}, ["driver 550.127.05", "CUDA 13.0", "driver to 580", "build for CUDA 12.6"]),
        ({"driver": "575.57.08", "capability": "12.0"}, ["driver to 580", "build for CUDA 12.9"]),
        ({"driver": "535.183.01", "name": "Tesla V100-SXM2-16GB", "capability": "7.0"}, ["V100", "for CUDA 12.6"]),
        ({"wheel": "12.6", "driver": "470.256.02", "capability": ""}, ["driver to 525"]),
        ({"sees": True, "capability": "7.0"}, ["capability 7.0", "sm_75", "build for CUDA 12.6"]),
        ({"sees": True, "capability": "3.7"}, ["capability 3.7", "newer card"]),
        ({"status": None}, ["no working driver", "no nvidia-smi", "driver 580"]),
        ({"status": 9}, ["no working driver", "couldn't communicate"]),
        ({"status": 255}, ["version mismatch", "reboot"]),
        ({"status": 6}, ["No devices were found"]),
        ({}, ["does not start", "torch.cuda.init()"]),
    ],
)
def test_an_unusable_card_is_named_with_its_remedy(machine, caplog, facts, said):
    machine(**facts)
    problem = cuda_problem()
    assert [each for each in said if each not in problem] == []
    assert pick_device("cpu").type == "cpu"
    assert not caplog.text
    assert pick_device().type == pick_device().type == "cpu"
    assert caplog.text.count(problem) == 1
    with pytest.raises(NumkbError) as error:
        pick_device("cuda")
    assert problem in str(error.value)


def test_a_hidden_card_is_named(machine, monkeypatch):
    machine()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    assert "CUDA_VISIBLE_DEVICES is '3'" in cuda_problem()


@pytest.mark.parametrize(
    ("facts", "picked"),
    [
        *(({"status": status, "bus": None}, "cpu") for status in (None, 6, 9)),
        ({"status": None, "bus": "0x020000"}, "cpu"),
        *(({"sees": True, "capability": each}, "cuda") for each in ("7.5", "8.9", "12.1", "13.0")),
    ],
)
def test_no_card_or_a_working_one_is_no_problem(machine, caplog, facts, picked):
    machine(**facts)
    assert (cuda_problem(), pick_device().type, caplog.text) == (None, picked, "")
