"""Know each file by its content, without reading a whole archive again for each new batch."""

import hashlib
import json
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from graphmine.audio.sources import Source, content_hash
from graphmine.feedback import Feedback

_SETTLED_SECONDS = 5  # A file that changed more lately could change again within one tick.


def hash_files(
    sources: list[Source], cache: Path, feedback: Feedback
) -> tuple[dict[Source, str], dict[Source, str]]:
    """Return the hash of each file that can be read, and the reason for each that cannot."""
    memo = cache / "hashes.json"
    try:
        known: dict[str, str] = json.loads(memo.read_bytes())
    except FileNotFoundError, ValueError:
        known = {}

    def attempt(source: Source) -> str | OSError:
        try:
            status = source.path.stat()
            if not stat.S_ISREG(status.st_mode):  # Reading a pipe or a device might never end.
                raise OSError(0, "not a file that can be read")
            # No program can set the time of change. Hashed, as a path may hold a forgotten name.
            marks = source.path, status.st_ino, status.st_size, status.st_mtime, status.st_ctime
            key = hashlib.sha256(ascii(marks).encode()).hexdigest()
            is_settled = time.time() - max(marks[-2:]) > _SETTLED_SECONDS
            digest = known.get(key) or content_hash(source.path)
        except OSError as error:
            return error
        if is_settled:
            known[key] = digest
        return digest

    hashes, unreadable = {}, {}
    with ThreadPoolExecutor(4) as pool:
        results = feedback.progress(pool.map(attempt, sources), "Reading", len(sources))
        for result, source in zip(results, sources, strict=True):
            if isinstance(result, OSError):
                unreadable[source] = str(result.strerror)
            else:
                hashes[source] = result
    cache.mkdir(exist_ok=True)
    memo.write_text(json.dumps(known), encoding="utf-8")
    return hashes, unreadable
