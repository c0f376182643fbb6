import os

from graphmine.audio.sources import Source, content_hash
from graphmine.feedback import Feedback
from graphmine.mining import hashing


def test_a_file_is_read_again_only_once_it_has_changed(tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(hashing, "_SETTLED_SECONDS", -1)
    monkeypatch.setattr(hashing, "content_hash", lambda p: read.append(p) or content_hash(p))
    source = Source(tmp_path / "Alice.wav", "Alice.wav")

    def digest():
        return hashing.hash_files([source], tmp_path / "cache", Feedback())[0][source]

    source.path.write_text("one")
    before = source.path.stat()
    assert digest() == digest() == content_hash(source.path) and len(read) == 1
    assert "Alice" not in (tmp_path / "cache" / "hashes.json").read_text()
    while source.path.stat().st_ctime == before.st_ctime:
        source.path.write_text("two")
    os.utime(source.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert digest() == content_hash(source.path)
