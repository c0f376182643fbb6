"""N-step Markov for many pairs on a graph that a walk soon covers (Karam et al., equation 4).

With W the edges, D their sums and Q = D^-1/2 W D^-1/2, the walks of 2 to 15 steps from E to T
add up to a_E (1 + Q + ... + Q^13) a_T / D_E, where a is a node's edges times D^-1/2. The sum is
(1 + Q^7)(1 + Q + ... + Q^6), so seven sparse steps from each end give it exactly.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.paths import NSM_STEPS
from graphmine.relational.threads import in_threads

Floats = NDArray[np.float32]

_HALF = (NSM_STEPS - 1) // 2
_WIDTH = 64  # Walks that share one pass over the edges.
_BAND = 2048  # Nodes whose chances in those walks fit the processor's cache.


def indirect_flow(
    graph: csr_array, strength: NDArray, entries: csr_array, first: NDArray, second: NDArray
) -> Floats:
    """Each pair's visits by walks of two steps or more, times the strength of their start.

    `graph` is (m, m), and a walk leaves a node by an edge with the chance weight / `strength`.
    `entries` is (n, m): the edges into that graph of the nodes that `first` and `second` number.
    """
    scale = np.divide(1, np.sqrt(strength), out=np.zeros(len(strength)), where=strength > 0)
    scale = scale.astype(np.float32)
    weights = graph.data * scale[graph.indices]
    weights *= np.repeat(scale, np.diff(graph.indptr))
    bands = _bands(graph.indptr, graph.indices)
    nodes, ends = np.unique(np.append(first, second), return_inverse=True)
    halves = np.empty((2, len(nodes), len(scale)), np.float32)

    def walk(blocks: NDArray) -> None:
        here, there = _aligned(2, len(scale), _WIDTH)
        for block in blocks:
            start = entries[nodes[block : block + _WIDTH]].toarray() * scale
            count = len(start)
            here[:, :count], here[:, count:] = start.T, 0
            total = np.zeros_like(here)
            for _ in range(_HALF):
                total += here
                _step(bands, graph.indices, weights, here, there)
                here, there = there, here
            halves[0, block : block + count] = total.T[:count]
            halves[1, block : block + count] = here.T[:count] + start

    in_threads(walk, np.arange(0, len(nodes), _WIDTH))
    left, right = ends.reshape(2, -1)
    flow = np.empty(len(left), np.float32)
    in_threads(_meet, np.argsort(left, kind="stable"), halves, left, right, flow)
    return flow


@njit(cache=True, nogil=True, fastmath=True)
def _meet(pairs: NDArray, halves: Floats, left: NDArray, right: NDArray, flow: Floats) -> None:
    """Dot products of rows that are too long to gather into a block."""
    for pair in pairs:
        a, b, total = left[pair], right[pair], np.float32(0)
        for node in range(halves.shape[2]):
            total += halves[0, a, node] * halves[1, b, node]
        flow[pair] = total


def _aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, so that no vector load spans two."""
    room = np.empty(np.prod(shape) + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: np.prod(shape)].reshape(shape)


@njit(cache=True, nogil=True)
def _bands(starts: NDArray, neighbours: NDArray) -> NDArray:
    """Where, in each node's sorted edges, each band of neighbours begins: (bands + 1, nodes)."""
    limits = np.arange(0, len(starts) - 1 + _BAND, _BAND)
    bands = np.empty((len(limits), len(starts) - 1), np.int64)
    for node in range(len(starts) - 1):
        row = neighbours[starts[node] : starts[node + 1]]
        bands[:, node] = starts[node] + np.searchsorted(row, limits)
    return bands


@intrinsic
def _add_rows(_: Any, *arguments: Any) -> Any:
    """Called with (there, here, ends, weights, node, start, stop), for each edge in that range do
    `there[node] += weights[edge] * here[ends[edge]]`, where a row is `_WIDTH` floats.

    Numba keeps such a running sum in memory. As one LLVM vector it stays in registers.
    """

    def generate(context: Any, builder: Any, _: Any, packed: Any) -> None:
        *arrays, node, start, stop = cgutils.unpack_tuple(builder, packed[0])
        there, here, ends, weights = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(arguments, arrays, strict=False)
        )
        row = ir.VectorType(ir.FloatType(), _WIDTH)
        there, here = (builder.bitcast(data, row.as_pointer()) for data in (there, here))
        out = builder.gep(there, [node])
        total = cgutils.alloca_once_value(builder, builder.load(out, align=4))
        everywhere = ir.VectorType(ir.IntType(32), _WIDTH)(None)
        with cgutils.for_range(builder, stop, start) as edge:
            end, weight = (builder.load(builder.gep(a, [edge.index])) for a in (ends, weights))
            lane = builder.insert_element(row(None), weight, ir.IntType(32)(0))
            term = builder.fmul(
                builder.load(builder.gep(here, [end]), align=4),
                builder.shuffle_vector(lane, lane, everywhere),
                flags=["contract"],
            )
            builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        builder.store(builder.load(total), out, align=4)

    return types.void(types.StarArgTuple.from_types(arguments)), generate


@njit(cache=True, nogil=True)
def _step(bands: NDArray, ends: NDArray, weights: Floats, here: Floats, there: Floats) -> None:
    """A sparse matrix times a dense one, several times as fast as SciPy's."""
    there[:] = 0
    for band in range(len(bands) - 1):
        for node in range(len(there)):
            _add_rows(there, here, ends, weights, node, bands[band, node], bands[band + 1, node])
