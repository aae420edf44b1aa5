"""Embedding data in the page. js/model/payload.js is the other half."""

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocfront.problem.types import Floats, Json


def for_drawing(values: Floats) -> NDArray[np.float32]:
    """Halve the size of numbers that only place marks."""
    return np.asarray(values, dtype=np.float32)


def pack(values: NDArray[Any]) -> Json:
    """Flatten and compress an array without loss. Whole numbers take the narrowest type."""
    flat = np.ravel(values)
    if flat.dtype != np.float32:
        flat = flat.astype(_narrowest(flat))
    little_endian = flat.astype(flat.dtype.newbyteorder("<"))
    # Like bytes side by side compress far better than whole numbers side by side.
    planes = little_endian.view(np.uint8).reshape(-1, flat.itemsize).T.tobytes()
    return {"type": flat.dtype.name, "packed": base64.b64encode(zlib.compress(planes, 1)).decode()}


def _narrowest(values: NDArray[Any]) -> type[np.generic]:
    if values.size and (values == np.floor(values)).all():
        for kind in (np.uint8, np.uint16, np.int32):
            if np.iinfo(kind).min <= values.min() and values.max() <= np.iinfo(kind).max:
                return kind
    return np.float64


def script_json(record: Json) -> str:
    """Write JSON, with its arrays packed, that no text within it can break out of."""
    text = json.dumps(record, default=pack, allow_nan=False, separators=(",", ":"))
    return text.replace("<", r"\u003c")
