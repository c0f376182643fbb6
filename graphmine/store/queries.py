"""The files in cypher/, by name."""

from functools import cache
from pathlib import Path

# A wheel has cypher/ inside the package; a checkout has it beside the package.
_PACKAGE = Path(__file__).parents[1]
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


@cache
def cypher(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def saved_queries() -> dict[str, str]:
    """The analyst's queries, each with the first line of its comment."""
    paths = [*sorted(FOLDER.glob("*.cypher")), *sorted(FOLDER.glob("features/*.cypher"))]
    names = [path.relative_to(FOLDER).with_suffix("").as_posix() for path in paths]
    return {name: cypher(name).partition("\n")[0].removeprefix("// ") for name in names}
