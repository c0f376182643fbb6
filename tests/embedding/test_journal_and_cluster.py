import socket
import threading
from dataclasses import asdict

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from graphmine import GraphmineError
from graphmine.audio.sources import Source, find_sources
from graphmine.audio.speech import Voice
from graphmine.codebook.background import Background
from graphmine.demo.calls import write_call
from graphmine.embedding import cluster, recordings
from graphmine.embedding.journal import Journal
from graphmine.embedding.neural import NeuralEmbedder
from graphmine.embedding.recordings import Refused, embed_recordings
from tests.embedding.onnx_models import pooling_model


@pytest.fixture
def embedder(tmp_path):
    pooling_model(tmp_path / "model.onnx")
    return NeuralEmbedder(tmp_path / "model.onnx")


@pytest.fixture
def sources(tmp_path):
    for number in range(8):
        write_call(tmp_path / "calls" / f"{number}.wav", (number, number + 1), number, seconds=3)
    (tmp_path / "calls" / "text.wav").write_text("not audio")
    return find_sources([tmp_path / "calls"])


@pytest.fixture
def embedded_here(monkeypatch):
    names, embed_file = [], recordings.embed_file
    monkeypatch.setattr(
        recordings,
        "embed_file",
        lambda job, *rest: names.append(job.source.name) or embed_file(job, *rest),
    )
    return names


def assert_same(results, expected):
    np.testing.assert_equal(list(map(asdict, results)), list(map(asdict, expected)))


def test_the_journal_spares_what_is_finished_and_whole(tmp_path, sources, embedder, embedded_here):
    options = {"journal": Journal(tmp_path / "journal"), "coder": Background.packaged()}
    first = list(embed_recordings(sources[:3], embedder, **options))
    damaged = min((tmp_path / "journal").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-9])
    embedded_here.clear()
    assert_same(embed_recordings(sources[:3], embedder, **options), first)
    assert len(embedded_here) == 1

    moved = Source(sources[0].path.rename(tmp_path / "moved.wav"), "moved.wav")
    assert next(embed_recordings([moved], embedder, **options)).source == moved
    assert len(embedded_here) == 1
    given = {moved: [Voice(1, np.array([[0.5, 2.0]]), "caller")]}
    (result,) = embed_recordings([moved], embedder, given=given, **options)
    assert [utterance.label for utterance in result.utterances] == ["caller"]


def test_processes_give_the_threads_result_and_end_with_the_run(
    monkeypatch, sources, embedder, embedded_here
):
    expected = list(embed_recordings(sources, embedder, coder=Background.packaged()))
    embedded_here.clear()
    monkeypatch.setattr(recordings, "_FILES_A_PROCESS", 1)
    monkeypatch.setattr(recordings, "cpu_count", lambda: 2)
    results = embed_recordings(sources, embedder, coder=Background.packaged())
    first = next(results)
    workers = [p for p in psutil.Process().children() if "LokyProcess" in " ".join(p.cmdline())]
    assert_same([first, *results], expected)
    assert len(workers) == 2 and not embedded_here
    assert not psutil.wait_procs(workers, timeout=10)[1]


def test_dask_gives_the_local_result_though_a_worker_is_killed(
    sources, embedder, embedded_here, monkeypatch
):
    coder = Background.packaged()
    expected = list(embed_recordings(sources, embedder, coder=coder))
    assert isinstance(expected[-1], Refused)
    with sources[0].path.open("ab") as file:
        file.write(bytes(100_000))
    monkeypatch.setattr(cluster, "MAX_FILE_BYTES", sources[0].path.stat().st_size - 1)
    embedded_here.clear()
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        pids, killed, done = {w.worker_address: w.pid for w in local.workers.values()}, [], False

        def kill_a_busy_worker():
            while not (killed or done):
                for address in [worker for worker, tasks in client.processing().items() if tasks][
                    :1
                ]:
                    psutil.Process(pids[address]).kill()
                    killed.append(address)

        (killer := threading.Thread(target=kill_a_busy_worker)).start()
        try:
            address = local.scheduler_address
            results = list(embed_recordings(sources, embedder, coder=coder, scheduler=address))
        finally:
            done = True
            killer.join()
    assert killed
    assert embedded_here == ["0.wav"]  # Too large to send.
    assert_same(results, expected)


def test_a_scheduler_that_is_down_gives_one_message(sources, embedder, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as bound, pytest.raises(GraphmineError, match="No Dask scheduler"):
        bound.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{bound.getsockname()[1]}"
        list(embed_recordings(sources, embedder, scheduler=address))
