"""A study's folder: what it was made with, and a line for each finished run."""

import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rocfront.io.writing.atomic import write_text
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Json

STUDY_FORMAT, STUDY_VERSION = "rocfront.study", 1
SETTINGS_FILE, RUNS_FILE = "study.json", "runs.log"
_OUTPUTS = ("results.csv", "summary.csv", "claims.csv", "report.html")


class Journal:
    """Finished runs by key. With a stream, each is on disk before `add` returns.

    A line is a checksum and a JSON object. One that a kill cut short, or that was damaged later,
    fails its checksum, and its run is simply done again.
    """

    def __init__(self, stream: BinaryIO | None = None) -> None:
        self.runs: dict[str, Json] = {}
        self._stream = stream
        if stream is None:
            return
        stream.seek(0)
        line = b"\n"
        for line in stream:
            checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
            if text and checksum == _checksum(text):
                self.runs.update(json.loads(text))
        if not line.endswith(b"\n"):
            stream.write(b"\n")

    def add(self, key: str, result: Json) -> None:
        self.runs[key] = result
        if self._stream is None:
            return
        text = json.dumps({key: result}, separators=(",", ":"), allow_nan=False).encode()
        try:
            self._stream.write(b"%s %s\n" % (_checksum(text), text))
            self._stream.flush()
            os.fsync(self._stream.fileno())
        except OSError as error:
            raise InputError(
                f"Cannot write {self._stream.name}: {error.strerror}. Mend that, then run the "
                "same command to go on."
            ) from error


@contextmanager
def opened(folder: Path | None, datasets: Json) -> Iterator[Journal]:
    """Start a study in the folder, or resume the one there if its settings and data are these.

    ``datasets`` gives each one's settings and the ``sha256`` of its data.
    """
    if folder is None:
        yield Journal()
        return
    as_saved = json.loads(json.dumps(datasets))
    record = {"format": STUDY_FORMAT, "version": STUDY_VERSION, "datasets": as_saved}
    _check(folder, record)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        stream = (folder / RUNS_FILE).open("a+b")
    except OSError as error:
        raise InputError(
            f"Cannot write in {folder}: {error.strerror}. Mend that, or choose another --out."
        ) from error
    with stream:
        _lock(stream, folder)
        if not _check(folder, record):
            write_text(folder / SETTINGS_FILE, json.dumps(record, indent=2) + "\n")
        yield Journal(stream)


def _check(folder: Path, record: Json) -> bool:
    """Refuse a folder that holds anything but this study, and say whether it holds this one."""
    path, advice = folder / SETTINGS_FILE, "Choose another --out, or delete the folder."
    if not path.is_file():
        files = [folder / name for name in (RUNS_FILE, *_OUTPUTS)]
        found = [file.name for file in files if file.is_file() and file.stat().st_size]
        if found:
            raise InputError(f"{folder} holds {listing(found)}, but no {SETTINGS_FILE}. {advice}")
        return False
    try:
        earlier = dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(f"{path} is damaged or unreadable. {advice}") from None
    version = earlier.get("version")
    if isinstance(version, int) and version > STUDY_VERSION:
        raise InputError(
            f"{path} has format version {version}, newer than the {STUDY_VERSION} that this "
            "rocfront reads. Upgrade rocfront."
        )
    for change in _changes(earlier, record):
        raise InputError(
            f"{folder} holds another study: {change}. Mixing them would spoil both. {advice}"
        )
    return True


def _changes(earlier: Json, record: Json) -> Iterator[str]:
    """Say in words how two studies differ."""
    before, now = earlier.get("datasets"), record["datasets"]
    if earlier.get("format") != STUDY_FORMAT or not isinstance(before, dict):
        yield f"its {SETTINGS_FILE} was not written by rocfront"
    elif before.keys() != now.keys():
        yield f"its data sets are {listing(before)}"
    else:
        for name, entries in now.items():
            for key, value in entries.items():
                old = before[name].get(key) if isinstance(before[name], dict) else None
                if old != value and key == "sha256":
                    yield f"the data of {name!r} were different"
                elif old != value:
                    yield f"{key} was {json.dumps(old)} and is now {json.dumps(value)}"


def _lock(stream: BinaryIO, folder: Path) -> None:
    """Keep a second process out. The system frees the lock however this one ends."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another study is running in {folder}. Wait for it, or choose another --out."
        ) from None
    except OSError:  # Some network file systems have no locks.
        return


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
