"""Turns what users give into what is sent."""

import difflib
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ._errors import BacklotError


@dataclass(frozen=True)
class Link:
    """A path that the program vouches for, wherever it lies."""

    url: str


def link(path: "str | os.PathLike[str]") -> Link:
    return Link(Path(os.path.abspath(path)).as_uri())


def camel(name: str) -> str:
    return re.sub("(?<=.)_(.)", lambda match: match[1].upper(), name)


def camel_within(name: str, value: Any) -> Any:
    """The fields of an overlay or a track take underscores too."""
    if name not in ("overlays", "audio"):
        return value
    if isinstance(value, (list, tuple)):
        return [camel_within(name, item) for item in value]
    return {camel(key): field for key, field in value.items()} if isinstance(value, Mapping) else value


def camel_case(options: Mapping[str, Any]) -> dict[str, Any]:
    return {camel(name): camel_within(name, value) for name, value in options.items() if value is not None}


def suggest(name: str, known: Iterable[str]) -> str:
    choices = list(known)
    near = difflib.get_close_matches(name, choices, 1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(choices[:20]) or 'none'}."


def is_array(value: object) -> bool:
    """PyTorch's tensors and PIL's images count."""
    return hasattr(value, "__array__") or hasattr(value, "__array_interface__")


def described(value: Any) -> Any:
    """A copy of part of a scene, which later changes to the original leave as it is."""
    if isinstance(value, os.PathLike):
        return link(value)
    if isinstance(value, (bytearray, memoryview)):
        return bytes(value)
    if isinstance(value, Mapping):
        return {str(key): described(field) for key, field in value.items()}
    if isinstance(value, (list, tuple)):
        return [described(item) for item in value]
    if isinstance(value, float) and math.isnan(value):
        raise BacklotError("a scene cannot hold NaN", "INVALID_ARGUMENT")
    if not is_array(value):
        return value
    array = np.asarray(value).copy()
    array.flags.writeable = False
    return described(array.tolist()) if is_small(array) else array


def is_small(array: Any) -> bool:
    """Whether it is a vector or a matrix, and no picture or mesh."""
    return bool(array.size <= 16 and array.ndim < 3 and not (array.dtype == np.uint8 and array.ndim == 2))


def sendable(array: Any) -> Any:
    """In a type and an order that JavaScript has."""
    kind = array.dtype.kind
    if kind not in "biuf":
        raise BacklotError(f"an array of {array.dtype} holds no numbers", "INVALID_ARGUMENT")
    dtype = array.dtype.newbyteorder("=")
    if kind == "b":
        dtype = np.uint8
    elif kind == "f" and array.itemsize not in (4, 8):
        dtype = np.float32
    elif kind != "f" and array.itemsize == 8:
        dtype = np.int32 if array.size == 0 or max(-int(array.min()), int(array.max())) < 2**31 else np.float64
    return np.ascontiguousarray(array, dtype)
