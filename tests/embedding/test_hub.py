import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from graphmine.embedding import hub
from graphmine.embedding.choice import load_embedder, neural_within_reach
from graphmine.errors import GraphmineError
from tests.embedding.onnx_models import spread_model


class Hub(BaseHTTPRequestHandler):
    """Answers as Hugging Face does: the checksum comes with a redirect to the file's store."""

    def do_HEAD(self):
        server = self.server
        server.asked.append(self.headers)
        if server.fault == "silent":
            server.done.wait()
        elif server.fault == "forbidden":
            self.answer(403, {})
        elif server.fault == "portal":
            self.answer(200, {"Content-Type": "text/html"})
        elif self.path == f"/{hub.REPOSITORY}/resolve/main/voxceleb_CAM%2B%2B_LM.onnx":
            self.answer(307, {"Location": "/renamed"})
        elif self.path == "/renamed":
            checksum = hashlib.sha256(server.model).hexdigest()
            self.answer(302, {"Location": "/store", "X-Linked-Etag": f'"{checksum}"'})
        else:
            self.answer(200, {"Content-Length": len(server.model), "ETag": "f" * 64})

    def do_GET(self):
        self.do_HEAD()
        model, fault = self.server.model, self.server.fault
        if self.path == "/store":
            self.wfile.write({None: model, "altered": model[::-1]}.get(fault, model[:40]))
            if fault == "stalled":
                self.server.done.wait()

    def answer(self, status, headers):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.model = spread_model(tmp_path / "m.onnx").read_bytes()
        server.fault, server.asked, server.done = None, [], Event()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "not-a-token")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "100000")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "100000")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setattr(hub, "_folder", lambda: tmp_path / "cache")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.done.set()
        server.shutdown()


def test_auto_fetches_the_model_once_and_sends_no_token(server):
    assert neural_within_reach()
    assert hub.cached_model() is None
    assert load_embedder("auto").checksum == hashlib.sha256(server.model).hexdigest()
    assert not any("not-a-token" in str(headers) for headers in server.asked)
    server.asked.clear()
    said = []
    assert load_embedder("auto", said.append).name == hub.FILE
    assert said == [f"Embedder: neural, because {hub.FILE} is in the cache."]
    assert not server.asked


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("silent", "cannot be reached"),
        ("forbidden", "answered 403"),
        ("portal", "no checksum"),
        ("cut", "broke off"),
        ("stalled", "broke off"),
        ("altered", "does not match"),
    ],
)
def test_a_failed_download_gives_its_cause_and_leaves_nothing(
    server, tmp_path, monkeypatch, fault, cause
):
    server.fault = fault
    with monkeypatch.context() as impatient:
        impatient.setattr(hub, "ANSWER_SECONDS" if fault == "silent" else "STALL_SECONDS", 0.5)
        with pytest.raises(GraphmineError, match=f"{cause}.*--embedder tv"):
            load_embedder("neural")
    assert not (tmp_path / "cache").exists()
    server.fault = None
    assert load_embedder("neural").dimensions == 80


def test_a_cached_model_that_was_damaged_is_fetched_again(server):
    load_embedder("neural")
    hub.cached_model().write_bytes(server.model[:40])
    assert load_embedder("neural").checksum == hashlib.sha256(server.model).hexdigest()


def test_auto_falls_back_to_tv_and_says_why_in_one_line(server):
    server.fault, said = "forbidden", []
    assert load_embedder("auto", said.append).name == "tv"
    (line,) = said
    assert line.startswith("Embedder: tv") and "403" in line
    assert not neural_within_reach()


def test_offline_mode_asks_nothing(server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(GraphmineError, match="HF_HUB_OFFLINE"):
        load_embedder("neural")
    assert not server.asked
