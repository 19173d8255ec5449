"""The frozen text encoder."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from numkb.models.device import seeded

MAX_TOKENS = 96
TOKENS_PER_BATCH = 2048
FEWEST_TOKENS = 32
"""A smaller batch is repeated. BLAS rounds small products differently, so a vector would depend on its batch."""
_COMMON = (
    "name, place, person, number, date, size, country, owner, part of, kind of thing, time of day, "
    "total amount, what is it, who was there, where did it happen, which one is that, when did it start, "
    "how many are there"
).split(", ")

Vectors = NDArray[np.float32]


def load_pretrained(name: str, revision: str | None, kind: str = "AutoModel") -> tuple[Any, Any]:
    """A model and its tokenizer. The Hub is asked only if they are not yet on this machine."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    def load(**where: Any) -> tuple[Any, Any]:
        # By default, transformers swaps layers for kernels that it fetches from the Hub, at each train() and eval().
        options = {"dtype": torch.float32, "use_kernels": False}
        model = getattr(transformers, kind).from_pretrained(name, revision=revision, **options, **where)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision, **where)
        if len(tokenizer) <= len(tokenizer.all_special_tokens):
            raise ValueError("it has no vocabulary")
        return model, tokenizer

    with seeded(0):  # Loading fills a missing pooler at random. It is never used.
        try:
            return load(local_files_only=True)
        except Exception:  # Not downloaded yet, or not whole. A real fault is raised by the second try.
            return load(local_files_only=False)


class Encoder:
    def __init__(self, name: str, revision: str | None, pooling: str, device: torch.device) -> None:
        self.pooling, self.device = pooling, device
        model, self._tokenizer = load_pretrained(name, revision)
        self._model = model.to(device).eval()
        self.width: int = self._model.config.hidden_size
        self._centre = np.zeros(self.width, np.float32)
        if pooling == "first":
            self._centre = np.mean([tokens[0] for tokens in self.tokens(_COMMON)], axis=0)

    def save(self, folder: Path) -> None:
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    @torch.inference_mode()
    def tokens(self, texts: list[str]) -> list[Vectors]:
        """A (tokens, width) array for each text. Texts of equal length are batched, so nothing is padded."""
        limit = min(MAX_TOKENS, getattr(self._model.config, "max_position_embeddings", MAX_TOKENS + 2) - 2)
        ids = self._tokenizer(texts, truncation=True, max_length=limit)["input_ids"] if texts else []
        by_length: dict[int, list[int]] = {}
        for index, each in enumerate(ids):
            by_length.setdefault(len(each), []).append(index)
        vectors: dict[int, Vectors] = {}
        for length, indices in by_length.items():
            size = max(1, TOKENS_PER_BATCH // length)
            for batch in (indices[start : start + size] for start in range(0, len(indices), size)):
                rows = [ids[index] for index in batch] * math.ceil(FEWEST_TOKENS / length / len(batch))
                states = self._model(input_ids=torch.tensor(rows, device=self.device))
                vectors.update(zip(batch, states.last_hidden_state[: len(batch)].cpu().numpy(), strict=True))
        return [vectors[index] for index in range(len(texts))]

    def pool(self, tokens: list[Vectors]) -> Vectors:
        """One unit vector for each text."""
        pooled = np.array([each.mean(0) if self.pooling == "mean" else each[0] for each in tokens], np.float32)
        pooled = pooled.reshape(-1, self.width) - self._centre
        unit: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-9)
        return unit
