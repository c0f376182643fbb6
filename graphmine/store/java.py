"""Find a Java that Neo4j supports, or install one for the user."""

import asyncio
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from graphmine.errors import GraphmineError
from graphmine.store.downloads import download_folder

SUPPORTED = (21, 25)


def find_java(say: Callable[[str], None]) -> Path:
    home = os.environ.get("JAVA_HOME")
    for java in (home and shutil.which("java", path=Path(home, "bin")), shutil.which("java")):
        if java and _major_version(java) in SUPPORTED:
            return Path(java)
    return _own_java(say)


def _major_version(java: str) -> int | None:
    try:
        answer = subprocess.run([java, "-version"], capture_output=True, timeout=60).stderr
    except OSError, subprocess.TimeoutExpired:
        return None
    match = re.search(rb'version "(\d+)', answer)
    return int(match[1]) if match else None


def _own_java(say: Callable[[str], None]) -> Path:
    prefix = download_folder() / f"openjdk-{SUPPORTED[-1]}"
    whole = prefix / "installed"
    with FileLock(f"{prefix}.lock"):
        if not whole.exists():
            say(f"Found no Java 21 or 25. Fetching OpenJDK (about 250 MB) into {prefix}.")
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                # In a thread, because a notebook already runs an event loop in this one.
                with ThreadPoolExecutor(1) as pool:
                    pool.submit(asyncio.run, _install(prefix)).result()
            except Exception as error:  # rattler's errors share no narrower base class.
                raise GraphmineError(
                    f"Could not fetch Java: {str(error).partition(chr(10))[0]}. Run the command "
                    "again, or install Java 21 or 25 and put it on PATH or in JAVA_HOME."
                ) from error
            whole.touch()
    return prefix / ("Library/lib/jvm/bin/java.exe" if os.name == "nt" else "lib/jvm/bin/java")


async def _install(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(
        ["conda-forge"], [f"openjdk={SUPPORTED[-1]}"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, prefix, show_progress=False)
