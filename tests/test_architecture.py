"""Imports point one way, and only `store` knows Neo4j."""

import ast
from pathlib import Path

import graphmine

ROOT = Path(graphmine.__file__).parent
NUMERIC = {"audio", "embedding", "scoring", "relational", "codebook", "speakers"}
PACKAGES = NUMERIC | {"formats", "store", "report"}
BELOW_ALL = {"errors", "feedback"}


def imports():
    """Yield each file's top-level part of graphmine, and the dotted name of each import."""
    for path in ROOT.rglob("*.py"):
        part = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, name.name.split("."), path) for name in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                for name in node.names:
                    yield part, [*node.module.split("."), name.name], path


def own_imports():
    return [(part, name[1], path) for part, name, path in imports() if name[0] == "graphmine"]


def test_only_the_store_knows_neo4j():
    assert {part for part, name, _ in imports() if name[0] == "neo4j"} == {"store"}


def test_only_the_entry_point_imports_the_commands():
    assert {part for part, used, _ in own_imports() if used == "cli"} == {"cli", "__main__"}


def test_packages_import_nothing_above_them():
    allowed = PACKAGES | BELOW_ALL
    assert not [row for row in own_imports() if row[0] in PACKAGES and row[1] not in allowed]


def test_numeric_code_never_sees_the_database():
    assert not [row for row in own_imports() if row[0] in NUMERIC and row[1] == "store"]
