"""The peer of `cluster` at scale: python -m benchmarks.faiss_infomap VECTORS.npz SPEAKERS.csv"""

import os
import sys

import numpy as np
from threadpoolctl import threadpool_info

from benchmarks.peers import centred, infomap

NEIGHBOURS = 50
FLOOR = 0.55


def main() -> None:
    # FAISS brings an old BLAS, which is several times slower on a processor that it does not know.
    os.environ["OPENBLAS_CORETYPE"] = threadpool_info()[0]["architecture"]
    import faiss

    unit = centred(np.load(sys.argv[1])["vectors"])
    cosines, indices = faiss.knn(unit, unit, NEIGHBOURS + 1, faiss.METRIC_INNER_PRODUCT)
    labels = infomap(indices[:, 1:], cosines[:, 1:], FLOOR)
    np.savetxt(sys.argv[2], labels, "%d", header="speaker", comments="")


if __name__ == "__main__":
    main()
