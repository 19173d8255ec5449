"""Reads what the two embedding steps store."""

from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load_file

from numkb.storage.arrays import Array
from numkb.storage.manifest import Version

VECTORS = "vectors.safetensors"


@dataclass(frozen=True)
class SchemaVectors:
    """Unit vectors, one row per id."""

    relations: Array
    attributes: Array
    types: Array

    @classmethod
    def load(cls, version: Version) -> "SchemaVectors":
        return cls(**load_file(version / VECTORS))


@dataclass(frozen=True)
class QuestionVectors:
    sentences: Array
    """Unit vectors, one row per row of the questions table."""
    tokens: list[Array]

    @classmethod
    def load(cls, version: Version) -> "QuestionVectors":
        stored = load_file(version / VECTORS)
        return cls(stored["sentences"], np.split(stored["tokens"], np.cumsum(stored["lengths"])[:-1]))
