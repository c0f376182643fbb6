"""Resolve Neo4j's jars and pin their SHA-256. Run it after changing the versions in jars.py."""

import jgo
import pooch
from jgo.constants import default_maven_repo

from graphmine.store import jars


def main() -> None:
    resolved = jgo.build("+".join(jars.COORDINATES)).all_jars
    repository = default_maven_repo()
    lines = []
    for jar in resolved:
        digest = pooch.file_hash(str(jar))
        # jgo gives flat names; its local repository has each jar under its path on the server.
        source = next(p for p in repository.rglob(jar.name) if pooch.file_hash(str(p)) == digest)
        lines.append(f"{source.relative_to(repository).as_posix()} {digest}\n")
    if len({jar.name for jar in resolved}) < len(resolved):
        raise SystemExit("Two jars share a file name, so they cannot share a folder.")
    jars.PINNED.write_text("".join(sorted(lines)), encoding="utf-8")
    print(f"Pinned {len(lines)} jars in {jars.PINNED}")


if __name__ == "__main__":
    main()
