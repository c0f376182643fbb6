"""What Neo4j Browser shows at login: a first picture, its colours, and the saved queries."""

import hashlib
import html
import shutil
from pathlib import Path
from zipfile import ZipFile

from graphmine.formats.files import replacing
from graphmine.store.downloads import download_folder
from graphmine.store.queries import cypher, saved_queries

_GUIDE = "browser/graphmine.html"


def login_commands(http_port: int) -> str:
    """Browser's commands, on one line as a setting must be. The last one's frame is on top."""
    style = Path(__file__).with_name("browser-style.json").read_text(encoding="utf-8")
    guide_url = f"http://127.0.0.1:{http_port}/{_GUIDE}"
    return " ".join(f"style {style}; guide {guide_url}; auto {_parts('network')[1]}".split())


def guided_browser(jars: Path) -> Path:
    """Return a copy of Browser's jar with the guide in it, to go first on the class path.

    Browser takes a guide from a URL only, and Neo4j serves no files but those of that one jar.
    """
    (original,) = jars.glob("neo4j-browser-*.jar")
    text = _guide()
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    copy = download_folder() / f"{original.stem}-guided-{digest}.jar"
    if not copy.exists():
        with replacing(copy) as scratch:
            shutil.copyfile(original, scratch)
            with ZipFile(scratch, "a") as jar:
                jar.writestr(_GUIDE, text)
    return copy


def _guide() -> str:
    """The saved queries as a Browser guide. A click on a block puts it in the editor."""
    sections = []
    for name in saved_queries():
        about, query = _parts(name)
        summary, _, rest = about.partition(". ")
        sections.append(
            '<details style="margin: 6px 0"><summary style="cursor: pointer">'
            f"<b>{name}</b>: {_text(summary.removesuffix('.'))}</summary><p>{_text(rest)}</p>"
            f'<pre class="code runnable">{_text(query)}</pre></details>'
        )
    return (
        '<title>Saved queries</title><slide><div style="padding: 0 20px 20px">'
        "<p>Open a query and click its text, then run it. Give one its $first and $second with "
        "<code>:param {first: 'a.wav#1', second: 'b.wav#2'}</code>.</p>"
        f"{''.join(sections)}</div></slide>"
    )


def _parts(name: str) -> tuple[str, str]:
    """A saved query's comment, and its Cypher."""
    lines = cypher(name).splitlines()
    about = " ".join(line.removeprefix("// ") for line in lines if line.startswith("//"))
    return about, "\n".join(line for line in lines if not line.lstrip().startswith("//"))


def _text(text: str) -> str:
    # Browser deletes whatever looks like an event handler, such as `once = true`, even in text.
    return html.escape(text).replace("=", "&#61;")
