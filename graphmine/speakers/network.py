"""A small feed-forward network, kept as plain data."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from graphmine.scoring.space import Floats


@dataclass(frozen=True)
class Network:
    low: Floats  # inputs are held to the range seen in training, so that it never extrapolates
    high: Floats
    weights: list[Floats]
    biases: list[Floats]

    def log_odds(self, features: Floats) -> Floats:
        layer = np.clip(features, self.low, self.high)
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layer = layer @ weights
            layer += bias
            np.maximum(layer, 0, out=layer)
        return (layer @ self.weights[-1] + self.biases[-1])[:, 0]

    def to_dict(self) -> dict[str, Any]:
        return {
            "low": self.low.tolist(),
            "high": self.high.tolist(),
            "weights": [layer.tolist() for layer in self.weights],
            "biases": [layer.tolist() for layer in self.biases],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls(
            np.array(data["low"], np.float32),
            np.array(data["high"], np.float32),
            [np.array(layer, np.float32) for layer in data["weights"]],
            [np.array(layer, np.float32) for layer in data["biases"]],
        )
