"""Features of a pair that come from the speakers around it."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from graphmine.relational.neighbours import pair_dots
from graphmine.relational.scale_free import Columns, both_sides
from graphmine.scoring.space import Floats, Labels, Points, Space, membership, unit_length


class Voices:
    """Each utterance's expected speaker vector, over the speakers that it may belong to.

    `chances` is (utterances, speakers): the probability of being with the rest of each.
    """

    def __init__(
        self, space: Space, points: Points, labels: Labels, chances: csr_array, cohesion: float
    ) -> None:
        self.points = points
        self.cohesion = float(np.clip(cohesion, 0.1, 0.95))
        total = chances.sum(axis=1)
        self.shares = (diags_array(1 / np.maximum(total, 1)) @ chances).tocsr()
        row, group = self.shares.tocoo().coords
        sizes = np.bincount(labels)
        foreign = labels[row] != group
        noise = 1 / self.cohesion - 1
        weights = (self.shares.data / (sizes[group] + foreign + noise)).astype(np.float32)
        itself = np.bincount(row, weights * foreign, len(labels))
        itself += np.maximum(1 - total, 0) / (1 + noise)
        sums = membership(labels) @ points.unit
        expected = csr_array((weights, (row, group)), chances.shape) @ sums
        expected += itself.astype(np.float32)[:, None] * points.unit
        # 1 for a speaker known exactly, and the cohesion for an utterance alone.
        self.certainty = np.einsum("ij,ij->i", expected, expected) / self.cohesion
        self.voices = space.locate(points.raw, unit_length(expected))
        self.fit = np.einsum("ij,ij->i", points.unit, expected)
        self.size = sizes[labels]
        self.separation = self.cohesion / float(points.spread.mean())

    def features(self, first: Labels, second: Labels, snorm: Floats) -> Columns:
        own, voices = self.points, self.voices
        voice = pair_dots(voices.unit, voices.unit, first, second)
        sides = (first, second), (second, first)
        across = [pair_dots(own.unit, voices.unit, *side) for side in sides]
        spread = (own.spread[first] + own.spread[second]) / 2
        certainty = np.sqrt(self.certainty[first] * self.certainty[second]).clip(0.05, 1)
        together = self.shares[first].multiply(self.shares[second]).sum(axis=1)
        voice_snorm = voices.snorm(voice, first, second)
        return {
            "voice_cosine": voice,
            "voice_snorm": voice_snorm,
            "certainty": certainty,
            "certain_voice_snorm": certainty * voice_snorm,
            "certain_voice_cosine": certainty * voice,
            "certain_snorm": certainty * snorm,
            "voice_shortfall": (certainty - voice) / spread,
            **both_sides("to_voice", *(dot / spread for dot in across)),
            **both_sides(
                "below_own_voice",
                *(
                    (self.fit[one] - dot) / spread
                    for dot, (one, _) in zip(across, sides, strict=True)
                ),
            ),
            "close_voices": np.maximum(certainty * voice - 0.8, 0),
            "shortfall_if_rare": (certainty - voice)
            / spread
            / np.maximum(self.size[first], self.size[second]),
            "same_speaker_share": np.minimum(together, 1),
            "log_same_speaker_share": np.log(together + 1e-3),
            "separation": np.full(len(first), self.separation),
        }
