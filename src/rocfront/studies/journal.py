"""A study's folder: what it was made with, and a line for each finished run."""

import base64
import json
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from rocfront.io.writing.atomic import write_text
from rocfront.io.writing.names import refuse_foreign
from rocfront.problem.errors import InputError, listing
from rocfront.problem.types import Json

STUDY_FORMAT, STUDY_VERSION = "rocfront.study", 1
SETTINGS_FILE, RUNS_FILE, _LOCK_FILE = "study.json", "runs.log", ".study.lock"
_TABLES = ("results.csv", "summary.csv", "claims.csv")


class Journal:
    """Finished runs by key. With a stream, each is on disk before `add` returns.

    A line is a checksum and a JSON object. One that a kill cut short, or that was damaged later,
    fails its checksum, and its run is simply done again.
    """

    def __init__(self, stream: BinaryIO | None = None) -> None:
        self.runs: dict[str, Json] = {}
        self.warnings: list[str] = []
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
                f"Cannot write {self._stream.name}: {error.strerror}. Fix that, then run the "
                "same command to go on."
            ) from error


@contextmanager
def opened(folder: Path | None, datasets: Json) -> Iterator[Journal]:
    """Start a study in the folder, or resume the one there if its settings and data are these.

    ``datasets`` gives each one's settings and the ``sha256`` of its data. A study that ends
    before its first run leaves nothing behind.
    """
    if folder is None:
        yield Journal()
        return
    as_saved = json.loads(json.dumps(datasets))
    record = {
        "format": STUDY_FORMAT,
        "version": STUDY_VERSION,
        "rocfront": version("rocfront"),
        "datasets": as_saved,
    }
    _earlier_study(folder, record)
    with ExitStack() as stack:
        try:
            for new in [path for path in (folder, *folder.parents) if not path.exists()][::-1]:
                new.mkdir(exist_ok=True)
                stack.callback(_remove, new.rmdir)
            stack.enter_context(FileLock(folder / _LOCK_FILE, blocking=False))
            stack.callback(_remove, (folder / _LOCK_FILE).unlink)
            earlier = _earlier_study(folder, record)
            stack.callback(_clear_if_unused, folder)
            journal = Journal(stack.enter_context((folder / RUNS_FILE).open("a+b")))
        except Timeout:
            raise InputError(
                f"Another study is running in {folder}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise InputError(
                f"Cannot write in {folder}: {error.strerror}. Fix that, or choose another --out."
            ) from error
        if earlier is None:
            write_text(folder / SETTINGS_FILE, json.dumps(record, indent=2) + "\n")
        elif (began := earlier.get("rocfront", "0.1.0 or earlier")) != record["rocfront"]:
            journal.warnings.append(
                f"The study in {folder} was begun with rocfront {began}, and its finished runs are "
                f"kept. This version, {record['rocfront']}, may search differently: to compare "
                "like with like, start again with another --out."
            )
        yield journal


def check_report_files(folder: Path, *, draws_data: bool) -> None:
    """Refuse a folder in which the report would replace a user's own page or figure."""
    page = folder / "report.html"
    refuse_foreign([page, *(folder / name for name in _TABLES)])
    shown = page.read_bytes() if page.is_file() else b""
    # The figures of a study by rocfront 0.1.0 bear no mark, but its page holds a copy of each.
    refuse_foreign(
        figure
        for figure in folder.glob("figures/*.png")
        if re.fullmatch(r"(aec|runs)-[0-9]+", figure.stem) or (figure.stem == "data" and draws_data)
        if base64.b64encode(figure.read_bytes()) not in shown
    )


def _has_runs(folder: Path) -> bool:
    return (folder / RUNS_FILE).is_file() and (folder / RUNS_FILE).stat().st_size > 0


def _clear_if_unused(folder: Path) -> None:
    if not _has_runs(folder):
        _remove((folder / RUNS_FILE).unlink, (folder / SETTINGS_FILE).unlink)


def _remove(*removals: Callable[[], None]) -> None:
    for removal in removals:
        with suppress(OSError):
            removal()


def _earlier_study(folder: Path, record: Json) -> Json | None:
    """Return the record of this study, if the folder holds it. Refuse one that holds another."""
    path, advice = folder / SETTINGS_FILE, "Choose another --out, or delete the folder."
    if not path.is_file():
        files = [folder / name for name in (RUNS_FILE, *_TABLES, "report.html")]
        found = [file.name for file in files if file.is_file() and file.stat().st_size]
        if found:
            raise InputError(f"{folder} holds {listing(found)}, but no {SETTINGS_FILE}. {advice}")
        return None
    try:
        earlier = dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(f"{path} is damaged or unreadable. {advice}") from None
    found_version = earlier.get("version")
    if isinstance(found_version, int) and found_version > STUDY_VERSION:
        raise InputError(
            f"{path} has format version {found_version}, newer than the {STUDY_VERSION} that "
            "this rocfront reads. Upgrade rocfront."
        )
    if earlier.get("format") == STUDY_FORMAT and not _has_runs(folder):
        return None
    for change in _changes(earlier, record):
        raise InputError(
            f"{folder} holds another study: {change}. Mixing them would spoil both. {advice}"
        )
    return earlier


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


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
