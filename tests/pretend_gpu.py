"""A stand-in for a CUDA device. It computes on the CPU, but keeps to the rules that torch has for a real one.

It knows which tensors are on the card. It refuses to mix them with the host's, to give them to numpy, to use the other
side's generator, and to go backward through an LSTM in eval mode, as cuDNN does. Its autocast also widens the ops that
torch's AMP page lists for CUDA alone. It counts the bytes sent, and the times that the host would have to wait.
It cannot show that a kernel exists or is fast.
"""

import threading
from collections import Counter
from contextlib import nullcontext
from types import SimpleNamespace

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

CARD = torch.device("cuda", 0)
WIDENED = set(
    """__pow__ __rdiv__ __rpow__ __rtruediv__ cumsum exp layer_norm log log1p log_softmax logsumexp norm normalize pow
    reciprocal rsqrt softmax softplus sum""".split()
)
WAITING = set("item tolist __bool__ __int__ __float__ __index__ nonzero bincount unique masked_select".split())
INDEXING = {"__getitem__", "__setitem__", "index_put"}


def on_card(tensor):
    return getattr(tensor.untyped_storage(), "on_card", False)


def _tensors(nested):
    return [each for each in tree_leaves(nested) if isinstance(each, Tensor)]


def _placed(nested):
    for tensor in _tensors(nested):
        tensor.untyped_storage().on_card = True
    return nested


def _pinned(tensor):
    (copy := tensor.clone()).untyped_storage().pinned = True
    return copy


def _cudnn_backward(_):
    raise RuntimeError("cudnn RNN backward can only be called in training mode")


class _Generator(torch.Generator):
    def __new__(cls, device="cpu"):
        return super().__new__(cls)

    def __init__(self, device="cpu"):
        self.on_card = torch.device(device).type == "cuda"


class PretendGpu(TorchFunctionMode):
    """Enter it as a context. `patch` is pytest's `monkeypatch`, and `ampere` says whether it has bfloat16."""

    def __init__(self, patch, ampere=True, free=20 * 2**30):
        super().__init__()
        self.sent, self.waits = 0, Counter()
        answers = {
            "is_available": True,
            "device_count": 1,
            "current_device": 0,
            "is_bf16_supported": ampere,
            "is_current_stream_capturing": False,
            "get_device_properties": SimpleNamespace(name="NVIDIA L4", total_memory=22 * 2**30),
            "mem_get_info": (free, 22 * 2**30),
            **dict.fromkeys(["memory_allocated", "memory_reserved", "max_memory_allocated"], 0),
            **dict.fromkeys(["synchronize", "reset_peak_memory_stats", "_lazy_init"]),
        }
        for name, answer in answers.items():
            patch.setattr(torch.cuda, name, lambda *_, answer=answer, **__: answer)
        autocast, scaler, run = torch.autocast, torch.GradScaler, threading.Thread.run

        def run_with_card(thread):
            with self:
                run(thread)

        patch.setattr(threading.Thread, "run", run_with_card)
        patch.setattr(torch.cuda, "device", lambda _: nullcontext())
        patch.setattr(torch.version, "cuda", None)
        patch.setattr(torch.backends.cudnn, "is_acceptable", lambda _: False)
        patch.setattr(torch, "autocast", lambda device_type, *rest, **more: autocast("cpu", *rest, **more))
        patch.setattr(torch, "GradScaler", lambda _, **more: scaler("cpu", **more))
        patch.setattr(torch, "Generator", _Generator)

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name == "__get__":
            return self._attribute(function, *args)
        if name == "pin_memory":
            return _pinned(args[0])
        if name == "is_pinned":
            return getattr(args[0].untyped_storage(), "pinned", False)
        if name in ("to", "cpu"):
            return self._to(*args, **kwargs) if name == "to" else self._to(args[0], "cpu")
        if name in ("__set__", "_has_compatible_shallow_copy_type", "_parse_to", "untyped_storage", "backward"):
            return function(*args, **kwargs)
        given = _tensors((args, kwargs))
        there = any(map(on_card, given))
        if there:
            self._check(name, args, given)
        if (wanted := kwargs.get("device")) is not None and torch.device(wanted).type != "meta":
            there, kwargs["device"] = torch.device(wanted).type == "cuda", "cpu"
        if there and name in ("tensor", "new_tensor"):
            self.waits[name] += 1
        if (generator := kwargs.get("generator")) is not None and getattr(generator, "on_card", False) != there:
            raise RuntimeError(f"{name}: the generator is on another device")
        if there and name in WIDENED and torch.is_autocast_enabled("cpu"):
            args = tree_map(lambda x: x.float() if isinstance(x, Tensor) and x.is_floating_point() else x, args)
        result = function(*args, **kwargs)
        if there and name == "lstm" and not args[6] and result[0].requires_grad:
            result[0].register_hook(_cudnn_backward)
        return _placed(result) if there and name != "copy_" else result

    def _attribute(self, getter, tensor):
        name, value = getter.__self__.__name__, getter(tensor)
        if not on_card(tensor):
            return value
        return {"device": CARD, "is_cuda": True, "is_cpu": False}.get(name, _placed(value))

    def _to(self, tensor, *args, copy=False, **kwargs):
        device, dtype, non_blocking, _ = torch._C._nn._parse_to(*args, **kwargs)
        if args and isinstance(args[0], Tensor) and on_card(args[0]):
            device = CARD
        there = on_card(tensor) if device is None else device.type == "cuda"
        if crossing := there != on_card(tensor):
            self.sent += tensor.nbytes * there
            # Torch's optimisers see through the stand-in, and move their scalars to the real device.
            self.waits["to"] += tensor.dim() > 0 and not (there and non_blocking)
        result = tensor.to(dtype or tensor.dtype, copy=copy or crossing)
        return _placed(result) if there else result

    def _check(self, name, args, given):
        if name in ("numpy", "__array__"):
            raise TypeError("can't convert cuda:0 device type tensor to numpy")
        indices = _tensors(args[1]) if name in INDEXING else []
        if name in WAITING or any(each.dtype == torch.bool or not on_card(each) for each in indices):
            self.waits[name] += 1
        if name in INDEXING and on_card(args[0]):  # Indices may be on the host, and so may what a slice is set to.
            given = _tensors(args[2:]) if indices else []
        if name != "copy_" and any(each.dim() and not on_card(each) for each in given):
            raise RuntimeError(f"{name}: expected all tensors to be on the same device, but found cuda:0 and cpu")
