"""From a question to its candidate queries."""

from dataclasses import dataclass
from pathlib import Path

import torch

from numkb.answering.base_model.reading import Reader, Reading
from numkb.answering.base_model.search import Candidate, decode, executed
from numkb.answering.base_model.tensors import Tensoriser, batch_of
from numkb.answering.base_model.weights import SHIPPED, load
from numkb.models.device import pick_device
from numkb.models.prefetch import moved


@dataclass(frozen=True)
class Parsed:
    reading: Reading
    candidates: list[Candidate]
    missing: list[float]
    """For each word, the logit that it asks for something that the KB lacks."""


class Parser:
    """One serves any number of KBs."""

    def __init__(self, folder: Path = SHIPPED, device: str = "auto") -> None:
        self.config, model, tokenizer = load(folder)
        self._device = pick_device(device)
        self._model, self._tensoriser = model.to(self._device), Tensoriser(tokenizer)

    @torch.inference_mode()
    def __call__(self, reader: Reader, question: str) -> Parsed | None:
        reading = reader.read(question)
        if not reading.words or not reading.columns:
            return None
        example = self._tensoriser(reader, reading)
        encoded = self._model.encode(moved(batch_of([example.inputs]), self._device))
        candidates = executed(reader.database, decode(self._model, encoded, example, reader.database, reading))
        missing = encoded.missing[0, 1 : 1 + len(reading.words)].tolist()
        return Parsed(reading, candidates, missing) if candidates else None
