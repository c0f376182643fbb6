"""Time bob.learn.em or SIDEKIT on the job that benchmarks/tv_speed.py saved.

Runs in the peers' own environment, which needs NumPy 1, so it imports nothing of graphmine.
Prints the seconds of each stage as JSON.
"""

import json
import sys
import time
from importlib.util import find_spec, module_from_spec
from pathlib import Path

import numpy as np


def bob(job, _folder):
    from bob.learn.em import GMMMachine, IVectorMachine

    ubm = GMMMachine(
        len(job["weights"]),
        max_fitting_steps=int(job["passes"]),
        convergence_threshold=None,
        update_variances=True,
        update_weights=True,
    )
    ubm.means, ubm.variances, ubm.weights = job["means"], job["variances"], job["weights"]
    yield
    ubm.fit(np.concatenate(job["segments"]))
    yield
    statistics = [ubm.acc_stats(segment) for segment in job["segments"]]
    yield
    machine = IVectorMachine(
        ubm, int(job["rank"]), max_iterations=int(job["passes"]), update_sigma=False
    ).fit(statistics)
    yield
    machine.transform(statistics)
    yield


def sidekit(job, folder):
    # The package's __init__ imports PyTorch for its x-vectors, so only its settings are given.
    package = sys.modules["sidekit"] = module_from_spec(find_spec("sidekit"))
    package.PARALLEL_MODULE = "multiprocessing"
    package.PARAM_TYPE, package.STAT_TYPE = np.float32, np.float64
    from copy import deepcopy

    from sidekit.factor_analyser import FactorAnalyser
    from sidekit.mixture import Mixture, sum_log_probabilities
    from sidekit.statserver import StatServer

    ubm, segments = Mixture(), job["segments"]
    ubm.w, ubm.mu, ubm.invcov = job["weights"], job["means"], 1 / job["variances"]
    ubm.cov_var_ctl = job["variances"]
    ubm._compute_all()
    yield
    for _ in range(job["passes"]):
        sums = deepcopy(ubm)
        sums._reset()
        for segment in segments:
            ubm._expectation(sums, segment)
        ubm._maximization(sums)
    yield
    server, zero, first = StatServer(), [], []
    for segment in segments:
        posteriors, _ = sum_log_probabilities(ubm.compute_log_posterior_probabilities(segment))
        zero.append(posteriors.sum(axis=0))
        first.append((posteriors.T @ segment).ravel())
    server.modelset = server.segset = np.array([str(row) for row in range(len(segments))], object)
    server.start = server.stop = np.empty(len(segments), object)
    server.stat0, server.stat1 = np.array(zero), np.array(first)
    yield
    server.write(str(folder / "statistics.h5"))
    analyser = FactorAnalyser()
    analyser.total_variability_single(
        str(folder / "statistics.h5"), ubm, int(job["rank"]), int(job["passes"])
    )
    yield
    analyser.extract_ivectors_single(ubm, server)
    yield


def seconds(stages):
    """The time between each two yields."""
    return np.diff([time.perf_counter() for _ in stages]).tolist()


if __name__ == "__main__":
    peer, path = {"bob": bob, "sidekit": sidekit}[sys.argv[1]], Path(sys.argv[2])
    print(json.dumps(seconds(peer(dict(np.load(path)), path.parent))))
