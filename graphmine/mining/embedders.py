"""A workspace keeps to the embedder that it began with."""

from pathlib import Path

from graphmine.embedding.embedder import Embedder
from graphmine.feedback import Feedback
from graphmine.store.graph import Graph
from graphmine.store.schema import Extractor


def workspace_embedder(graph: Graph, choice: str, feedback: Feedback) -> tuple[Embedder, Extractor]:
    """Load the embedder that `--embedder` chose. In a filled workspace, `auto` is its own."""
    from graphmine.embedding.choice import neural_within_reach  # Late: slow to import.

    collection = graph.find_collection()
    if collection is None:
        return choose_embedder(choice, feedback)
    own = collection.extractor
    asked = (own.choice or choice) if choice == "auto" else choice
    embedder, extractor = choose_embedder(asked, feedback)
    own.require_same(extractor, f"--embedder {asked}")
    if choice == "auto" and own.fell_back and neural_within_reach():
        feedback.say(
            "This workspace fell back to tv and keeps to it. The more accurate neural model is "
            "now within reach: `graphmine reembed neural` changes to it."
        )
    return embedder, own


def choose_embedder(choice: str, feedback: Feedback) -> tuple[Embedder, Extractor]:
    from graphmine.embedding.choice import load_embedder
    from graphmine.embedding.neural import NeuralEmbedder

    embedder = load_embedder(choice, feedback.say)
    if choice == "auto":
        again = "neural" if isinstance(embedder, NeuralEmbedder) else "tv"
    else:
        again = choice if choice in ("neural", "tv") else str(Path(choice).expanduser().resolve())
    fell_back = (choice, again) == ("auto", "tv")
    return embedder, Extractor(
        embedder.name, embedder.checksum, embedder.dimensions, again, fell_back
    )
