"""Fetch the default neural model from Hugging Face, or from the mirror in HF_ENDPOINT.

The hub's own client is not used: it retries for minutes, takes its timeouts from the
environment, and sends the user's token along. One public file needs none of that.
"""

import hashlib
import os
import re
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from urllib.parse import quote, urljoin

import platformdirs
import requests

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing

REPOSITORY = "Wespeaker/wespeaker-voxceleb-campplus-LM"
FILE = "voxceleb_CAM++_LM.onnx"
ANSWER_SECONDS = 4.0
STALL_SECONDS = 15.0
_MAX_BYTES = 1 << 30


class HubError(GraphmineError):
    """The model could not be fetched. The message is the cause."""


def cached_model() -> Path | None:
    """Return the model if it was fetched before and still has the checksum in its path."""
    for path in sorted(_folder().glob(f"[0-9a-f]*/{FILE}")):
        if hashlib.sha256(path.read_bytes()).hexdigest() == path.parent.name:
            return path
    return None


def published_checksum() -> str:
    """Ask the hub for the model's SHA-256, and wait ANSWER_SECONDS at most."""
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in {"1", "ON", "YES", "TRUE"}:
        raise HubError("HF_HUB_OFFLINE is set")
    answer: Future[requests.Response] = Future()

    def ask() -> None:
        try:
            answer.set_result(_describe(_url()))
        except requests.RequestException as error:
            answer.set_exception(error)

    # No socket timeout covers a name look-up that hangs.
    Thread(target=ask, daemon=True).start()
    try:
        response = answer.result(ANSWER_SECONDS)
    except (TimeoutError, requests.RequestException) as error:
        raise HubError(f"the hub cannot be reached ({type(error).__name__})") from error
    if not response.ok:
        raise HubError(f"the hub answered {response.status_code} for {REPOSITORY}")
    tag = response.headers.get("X-Linked-Etag") or response.headers.get("ETag", "")
    if not (checksum := re.search("[0-9a-f]{64}", tag)):
        raise HubError("the hub gave no checksum for the model")
    return checksum[0]


def fetch_model(say: Callable[[str], None]) -> Path:
    """Return the cached model, downloading it first if need be."""
    if cached := cached_model():
        return cached
    checksum = published_checksum()
    say(f"Downloading {REPOSITORY}, once.")
    content = bytearray()
    try:
        with requests.get(_url(), stream=True, timeout=STALL_SECONDS) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 20):
                content += chunk
                if len(content) > _MAX_BYTES:
                    break
    except requests.RequestException as error:
        raise HubError(f"the download broke off ({type(error).__name__})") from error
    if hashlib.sha256(content).hexdigest() != checksum:
        raise HubError("the download does not match the hub's checksum")
    path = _folder() / checksum / FILE
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    except OSError as error:
        raise HubError(f"the model cannot be saved in {_folder()} ({error.strerror})") from error
    return path


def _describe(url: str) -> requests.Response:
    """Follow a renamed repository, but stop at the answer that names the checksum."""
    for _ in range(5):
        response = requests.head(url, timeout=ANSWER_SECONDS)
        if "X-Linked-Etag" in response.headers or not response.is_redirect:
            break
        url = urljoin(url, response.headers["Location"])
    return response


def _url() -> str:
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return f"{endpoint.rstrip('/')}/{REPOSITORY}/resolve/main/{quote(FILE)}"


def _folder() -> Path:
    return platformdirs.user_cache_path("graphmine") / "models"
