"""The background models that ship with graphmine, from `scripts/train_codebooks.py`."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PATH = Path(__file__).with_name("packaged.npz")
SIZE = 64
GRAPH_SIZES = (32, 64, 128, 256)
BASELINE_SIZES = (*GRAPH_SIZES, 512, 1024)


@cache
def packaged_arrays(model: str, size: int) -> dict[str, NDArray[np.float32]]:
    """The fields of `background`, `gmm` or `vq`, which the file has as MODEL.SIZE.FIELD."""
    prefix = f"{model}.{size}."
    with np.load(PATH) as arrays:
        names = [name for name in arrays if name.startswith(prefix)]
        return {name.removeprefix(prefix): arrays[name].astype(np.float32) for name in names}
