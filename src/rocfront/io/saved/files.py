"""Saving and loading rules and fronts. Loading runs no code."""

import io
import json
import os
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from rocfront.fronts.front import FrontRecord
from rocfront.io.saved.front_archive import FRONT_FORMAT, FRONT_VERSION, pack_front, unpack_front
from rocfront.io.saved.rule_record import checked_rule
from rocfront.io.writing.atomic import replacing, write_text
from rocfront.io.writing.names import refuse_misnamed
from rocfront.problem import records
from rocfront.problem.errors import InputError, warn_all
from rocfront.problem.types import Json
from rocfront.rules.rule import RULE_FORMAT, RULE_VERSION, RuleRecord

_HEADER = "header"
_OPENING_BYTES = 64
HOLDS_ROWS = "This rule contains its training rows, so share {} only as you would share those."


def load_record(path: str | os.PathLike[str]) -> RuleRecord | FrontRecord:
    """Read a rule (``.json``) or a front (``.npz``), whatever the file is named.

    A file that is cut short, inconsistent or from a newer version raises `InputError`.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if content.startswith(b"PK"):
        return _load_front(content, Path(path))
    if b"\n" in content and b"{" not in content[:_OPENING_BYTES]:
        raise InputError(
            f"{path} is neither a rule nor a front. In apply and check, the rule comes first: "
            "rule.json, then the table."
        )
    return _load_rule(content, Path(path))


def load_rule(path: str | os.PathLike[str]) -> RuleRecord:
    """Read a rule, refusing a front."""
    loaded = load_record(path)
    if isinstance(loaded, FrontRecord):
        raise InputError(
            f"{path} is a front of many rules, not one. Choose one with rocfront pick."
        )
    return loaded


def load_front(path: str | os.PathLike[str]) -> FrontRecord:
    """Read a front, refusing a rule."""
    loaded = load_record(path)
    if isinstance(loaded, RuleRecord):
        raise InputError(f"{path} is one rule, not a front. Give the front.npz of a report.")
    return loaded


def is_front_file(path: str | os.PathLike[str]) -> bool:
    """Tell a saved front, even a damaged one, from a table."""
    start = b""
    # A pipe is left unread. The reader of tables will say why a file cannot be opened.
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as stream:
                start = stream.read(_OPENING_BYTES)
    # The header is an archive's first entry, so its name stands near the start.
    return start.startswith(b"PK") and f"{_HEADER}.npy".encode() in start


def rule_text(rule: RuleRecord) -> str:
    """Return what a rule's file holds."""
    return _laid_out(rule.to_json()) + "\n"


def save_rule(rule: RuleRecord, path: str | os.PathLike[str]) -> None:
    """Write a rule as strict JSON."""
    refuse_misnamed(path, ".json")
    write_text(path, rule_text(rule))
    if rule.model.holds_rows:
        warn_all([HOLDS_ROWS.format(path)])


def save_front(front: FrontRecord, path: str | os.PathLike[str]) -> None:
    """Write a front as NumPy arrays beside a JSON header."""
    refuse_misnamed(path, ".npz")
    header, arrays = pack_front(front)
    text = json.dumps({"format": FRONT_FORMAT, "version": FRONT_VERSION, **header}, allow_nan=False)
    entries = {_HEADER: np.frombuffer(text.encode(), dtype=np.uint8), **arrays}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, array in entries.items():
            # A fixed date makes equal fronts equal files; light compression keeps it quick.
            info = zipfile.ZipInfo(f"{name}.npy")
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(info, content.getbuffer(), zipfile.ZIP_DEFLATED, compresslevel=1)
    if front.rules is not None and front.rules.template.model.holds_rows:
        warn_all([HOLDS_ROWS.format(path)])


def _laid_out(value: Any, indent: str = "") -> str:
    """Write JSON with one entry, or one row of a matrix, to a line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = [f"{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        ends = "{}"
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        lines, ends = [_laid_out(item, inner) for item in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{ends[1]}"


class _NewerFileError(InputError):
    pass


@contextmanager
def _refusing_damage(path: Path, what: str) -> Iterator[None]:
    try:
        with np.errstate(over="raise", invalid="raise"):
            yield
    except _NewerFileError:
        raise
    except Exception as error:  # zipfile, zlib, NumPy and json each raise their own on bad bytes.
        reason = str(error).rstrip(".") or type(error).__name__
        raise InputError(
            f"{path} is not a whole rocfront {what}: {reason}. Use an intact copy, or remake it."
        ) from error


def _parsed(content: bytes, path: Path, name: str, version: int) -> Json:
    def refuse(constant: str) -> NoReturn:
        raise InputError(f"it holds {constant}, which is not JSON")

    def distinct(entries: list[tuple[str, Any]]) -> Json:
        for key, count in Counter(key for key, _ in entries).items():
            if count > 1:
                raise InputError(f"the entry {key!r} appears twice")
        return dict(entries)

    try:
        record: Json = json.loads(content, parse_constant=refuse, object_pairs_hook=distinct)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON at line {error.lineno} ({error.msg})") from error
    records.one_of(record, "format", [name])
    found = records.entry(record, "version", int)
    if found > version:
        raise _NewerFileError(
            f"{path} has format version {found}, newer than the {version} that this rocfront "
            "reads. Upgrade rocfront."
        )
    if found < 1:
        raise InputError(f"there is no format version {found}")
    return record


def _load_rule(content: bytes, path: Path) -> RuleRecord:
    with _refusing_damage(path, "rule"):
        return checked_rule(_parsed(content, path, RULE_FORMAT, RULE_VERSION))


def _load_front(content: bytes, path: Path) -> FrontRecord:
    with (
        _refusing_damage(path, "front"),
        np.load(io.BytesIO(content), allow_pickle=False) as archive,
    ):
        header = _parsed(archive[_HEADER].tobytes(), path, FRONT_FORMAT, FRONT_VERSION)
        return unpack_front(header, archive)
