import numpy as np


def voices(sizes, dimensions=128, noise=0.6, seed=0):
    """Vectors of speakers heard `sizes` times each, and the speaker of each."""
    rng = np.random.default_rng(seed)
    speakers = np.repeat(np.arange(len(sizes)), sizes)
    centres = rng.standard_normal((len(sizes), dimensions))
    vectors = centres[speakers] + noise * rng.standard_normal((len(speakers), dimensions))
    return vectors.astype(np.float32), speakers
