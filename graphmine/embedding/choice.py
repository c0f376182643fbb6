"""Turn `--embedder` into a model."""

from collections.abc import Callable
from pathlib import Path

from graphmine.embedding import hub
from graphmine.embedding.embedder import Embedder
from graphmine.embedding.neural import NeuralEmbedder
from graphmine.errors import GraphmineError


def load_embedder(choice: str = "auto", say: Callable[[str], None] = lambda _: None) -> Embedder:
    """Load `auto`, `neural`, `tv`, or the path of an ONNX model or a TV model (.npz)."""
    if choice == "tv":
        return _tv(None)
    if choice in {"auto", "neural"}:
        return _default(say, or_tv=choice == "auto")
    path = Path(choice).expanduser()
    if not path.is_file():
        raise GraphmineError(
            f"There is no model file {choice}. The embedder is auto, neural, tv, or the path of "
            "an .onnx speaker model or of an .npz from `graphmine train tv`."
        )
    return _tv(path) if path.suffix.lower() == ".npz" else NeuralEmbedder(path)


def neural_within_reach() -> bool:
    """Say whether the neural model is cached or on offer, in seconds and with no download."""
    try:
        return bool(hub.cached_model() or hub.published_checksum())
    except hub.HubError:
        return False


def _default(say: Callable[[str], None], or_tv: bool) -> Embedder:
    try:
        path = hub.fetch_model(say)
    except hub.HubError as error:
        if not or_tv:
            raise GraphmineError(
                f"The neural model could not be fetched: {error}. Try again, give a copy of "
                f"{hub.FILE} with --embedder PATH, or use --embedder tv."
            ) from error
        say(f"Embedder: tv, which is less accurate than neural, because {error}.")
        return _tv(None)
    if or_tv:
        say(f"Embedder: neural, because {hub.FILE} is in the cache.")
    return NeuralEmbedder(path)


def _tv(path: Path | None) -> Embedder:
    from graphmine.embedding.tv.model import TvModel  # Late: it brings in the compiler.

    return TvModel.load(path) if path else TvModel.packaged()
