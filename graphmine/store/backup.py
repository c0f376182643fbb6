"""A whole workspace as one zip file, and back."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from graphmine.errors import GraphmineError
from graphmine.formats.files import PARTIAL, replacing
from graphmine.store.folder import LOCK_FILE, SETTINGS_FILE, WorkspaceFolder, parse_settings

# The rest of the server's folder is made at each start. Java would run what it found in plugins/.
_OF_THE_SERVER = ("password", "data")
_REBUILT = (LOCK_FILE, "lock", "vectors.bin")


def back_up(folder: WorkspaceFolder, target: Path) -> None:
    """Write the backup. The server stops for it, since files copied in a write may not agree."""
    if uri := folder.settings.uri:
        raise GraphmineError(
            f"This workspace keeps its collection on {uri}. Back that up with the server's own "
            f"tools, and keep a copy of {folder.path / SETTINGS_FILE} with it."
        )
    if target.is_dir() or target.resolve().is_relative_to(folder.path):
        raise GraphmineError("A backup is one file outside the workspace, such as backup.zip.")
    if folder.is_blank:
        raise GraphmineError(f"Nothing is mined in {folder.path}, so there is nothing to back up.")
    with folder.mining(), folder.server.stopped():
        if folder.erasing.exists():
            raise GraphmineError("`forget` has not finished erasing. Run it again first.")
        with replacing(target) as scratch:
            scratch.touch(mode=0o600)
            with ZipFile(
                scratch, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                for path in _files(folder.path):
                    if _belongs(name := path.relative_to(folder.path)):
                        archive.write(path, name)
                archive.comment = seal(archive)


def restore(source: Path, folder: WorkspaceFolder) -> None:
    """Make the workspace, whole or not at all, where there is none."""
    target = folder.path
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise GraphmineError(
            f"{target} is not empty, and `restore` overwrites nothing. Name a new folder with "
            "--workspace, or move this one away."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as file, TemporaryDirectory(dir=target.parent, prefix=PARTIAL) as parent:
        scratch = Path(parent, "workspace")
        scratch.mkdir(mode=0o700)
        try:
            with ZipFile(file) as archive:
                _unpack(archive, source, scratch)
        except GraphmineError:
            raise
        # On a damaged file, zipfile raises errors of a dozen unrelated types.
        except Exception as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise GraphmineError(
                f"{source} is damaged, or was not made by `graphmine backup` ({error})."
            ) from error
        os.replace(scratch, target)


def seal(archive: ZipFile) -> bytes:
    """A digest of the list of files. Zip checks each file's content, but not that all are there."""
    return hashlib.sha256("\n".join(archive.namelist()).encode()).hexdigest().encode()


def _unpack(archive: ZipFile, source: Path, scratch: Path) -> None:
    if archive.comment != seal(archive):
        raise ValueError("its list of files is not the one that was written")
    members = [member for member in archive.infolist() if _belongs(Path(member.filename))]
    needed = sum(member.file_size for member in members)
    if needed > shutil.disk_usage(scratch).free:
        raise GraphmineError(f"{source} needs {needed >> 20:,} MB, and the disk has less room.")
    with archive.open(SETTINGS_FILE) as settings:
        if parse_settings(settings.read(1 << 16), f"The backup {source}").uri:
            raise ValueError("it names another server")
    archive.extractall(scratch, members)
    (scratch / "neo4j" / "password").chmod(0o600)


def _files(top: Path) -> Iterator[Path]:
    """Follow links, since the database may have been moved to a larger disk behind one."""

    def fail(error: OSError) -> None:
        raise error

    for parent, _, names in os.walk(top, onerror=fail, followlinks=True):
        yield from (Path(parent, name) for name in sorted(names))


def _belongs(name: Path) -> bool:
    parts = name.parts
    if name.is_absolute() or not parts or name.name in _REBUILT:
        return False
    if any(part == ".." or part.startswith(PARTIAL) for part in parts):
        return False
    return parts[0].lower() != "neo4j" or (len(parts) > 1 and parts[1] in _OF_THE_SERVER)
