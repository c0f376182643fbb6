"""What Neo4j Browser shows at login: a first picture, its colours, and the saved queries."""

import hashlib
import html
import shutil
from pathlib import Path
from zipfile import ZipFile

from graphmine.formats.files import replacing
from graphmine.store.downloads import download_folder
from graphmine.store.queries import cypher, saved_queries

_EXAMPLE = ":param "


def first_picture() -> str:
    """The `network` query on one line, as a setting must be."""
    return " ".join(_parts("network")[1].split())


def guided_browser(jars: Path) -> Path:
    """Return a copy of Browser's jar with the guide and the style in it, for the class path.

    Browser takes both from a URL only, and Neo4j serves no files but those of that one jar.
    """
    (original,) = jars.glob("neo4j-browser-*.jar")
    files = {
        "browser/graphmine.html": guide(),
        "browser/graphmine.grass": Path(__file__).with_name("browser.grass").read_text("utf-8"),
    }
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    copy = download_folder() / f"{original.stem}-guided-{digest}.jar"
    if not copy.exists():
        with replacing(copy) as scratch:
            shutil.copyfile(original, scratch)
            with ZipFile(scratch, "a") as jar:
                for name, text in files.items():
                    jar.writestr(name, text)
    return copy


def guide() -> str:
    """The saved queries as a Browser guide. A click on a block puts it in the editor."""
    sections = []
    for name in saved_queries():
        comments, query = _parts(name)
        about = " ".join(line for line in comments if not line.startswith(_EXAMPLE))
        blocks = [*(line for line in comments if line.startswith(_EXAMPLE)), query]
        sections.append(
            f'<details style="margin: 8px 0"><summary style="cursor: pointer"><b>{name}</b>: '
            f"{_text(about)}</summary>"
            + "".join(f'<pre class="code runnable">{_text(block)}</pre>' for block in blocks)
            + "</details>"
        )
    return (
        "<title>Saved queries</title><slide><p>Open a query and click its text, then run it. "
        f"Where a <code>:param</code> line comes first, edit and run that.</p>{''.join(sections)}"
        "</slide>"
    )


def _parts(name: str) -> tuple[list[str], str]:
    """A saved query's lines of comment, and its Cypher."""
    lines = cypher(name).splitlines()
    comments = [line.removeprefix("//").strip() for line in lines if line.startswith("//")]
    return comments, "\n".join(line for line in lines if not line.lstrip().startswith("//"))


def _text(text: str) -> str:
    # Browser deletes whatever looks like an event handler, such as `once = true`, even in text.
    return html.escape(text).replace("=", "&#61;")
