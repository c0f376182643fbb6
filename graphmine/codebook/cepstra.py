"""The paper's front end (section 4.3), and the codebook that k-means finds in its frames."""

import numpy as np

from graphmine.codebook.graphs import Words
from graphmine.embedding.tv.features import FrontEnd, Normalisation
from graphmine.embedding.tv.gmm import Floats

MFCC = FrontEnd(
    sample_rate=8000,
    milliseconds=30,
    filters=27,
    band=(20, 4000),
    cepstra=12,
    energy=False,
    deltas=0,
    normalisation=Normalisation.none,
)
FRAMES_A_SECOND = 100


def kmeans_codebook(frames: Floats, size: int) -> Words:
    from sklearn.cluster import KMeans

    kmeans = KMeans(size, n_init=1, max_iter=30, random_state=0)
    return kmeans.fit(np.asarray(frames, np.float32)).cluster_centers_
