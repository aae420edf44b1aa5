"""Writing files whole or not at all."""

import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, cast

from rocfront.problem.errors import InputError

_OPEN_FILES = Path("/proc/self/fd")
_PRINTED_FROM_MEMORY = 1 << 24
# A name may have 255 bytes, and a character four.
_NAME_IN_DRAFT = 50


class _Draft:
    """The next content of a file, kept beside it.

    On Linux it has no name until it is complete, so not even a kill leaves it behind.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self._target = path, _checked_target(path)
        stem = self._target.name[:_NAME_IN_DRAFT]
        self._name = self._target.with_name(f"{stem}.{secrets.token_hex(6)}.part")
        self._older = self._name.with_suffix(".old")
        self._target.parent.mkdir(parents=True, exist_ok=True)
        nameless = _open_nameless(self._target.parent)
        self._is_nameless = nameless is not None
        self.stream: BinaryIO = nameless or self._name.open("xb")

    def finish(self) -> None:
        """Do all that a full disk could still prevent."""
        if self._is_nameless:
            # Only with a folder's descriptor does os.link follow the link in /proc.
            folder = os.open(_OPEN_FILES, os.O_RDONLY)
            try:
                os.link(str(self.stream.fileno()), self._name, src_dir_fd=folder)
            finally:
                os.close(folder)
        self.stream.close()
        with suppress(OSError):  # There is no older file, or the file system has no modes.
            self._name.chmod(stat.S_IMODE(self._target.stat().st_mode))

    def set_aside(self) -> None:
        with suppress(FileNotFoundError):
            self._target.replace(self._older)

    def publish(self) -> None:
        self._name.replace(self._target)

    def withdraw(self) -> None:
        # Asked of the disk, since an interrupt can come between a rename and any record of it.
        if not self._name.exists():
            self._target.unlink()

    def restore(self) -> None:
        with suppress(FileNotFoundError):
            self._older.replace(self._target)

    def discard(self) -> None:
        for step in (self.stream.close, self._name.unlink, self._older.unlink):
            with suppress(OSError):
                step()


def _open_nameless(folder: Path) -> BinaryIO | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


_waiting: ContextVar[list[_Draft] | None] = ContextVar("waiting", default=None)


@contextmanager
def together() -> Iterator[None]:
    """Hold back the files that this thread writes in the block, until all are complete.

    No system renames several files at once. So all older files step aside before any new one
    takes its place: a failure brings them back, and not even a kill leaves old beside new.
    """
    if _waiting.get() is not None:
        yield
        return
    drafts: list[_Draft] = []
    token = _waiting.set(drafts)
    try:
        yield
        _each(drafts, _Draft.finish)
        with ExitStack() as on_failure:
            if len(drafts) > 1:
                on_failure.callback(_undo, drafts)
                _each(drafts[::-1], _Draft.set_aside)
            _each(drafts, _Draft.publish)
            on_failure.pop_all()
    finally:
        _waiting.reset(token)
        _each(drafts, _Draft.discard)


def _each(drafts: list[_Draft], step: Callable[[_Draft], None]) -> None:
    for draft in drafts:
        with _naming_faults(draft.path):
            step(draft)


def _undo(drafts: list[_Draft]) -> None:
    # If this fails too, the older files must outlive the clearing up.
    undone = drafts.copy()
    drafts.clear()
    for step in (_Draft.withdraw, _Draft.restore, _Draft.discard):
        _each(undone, step)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of ``path`` only once it is complete and on disk."""
    with together(), _naming_faults(path), ExitStack() as on_failure:
        draft, drafts = _Draft(path), _waiting.get()
        on_failure.callback(draft.discard)
        yield draft.stream
        draft.stream.flush()
        os.fsync(draft.stream.fileno())
        assert drafts is not None
        drafts.append(draft)
        on_failure.pop_all()


@contextmanager
def printing() -> Iterator[BinaryIO]:
    """Open a draft that goes to standard output only once it is complete."""
    with ExitStack() as cleanup:
        with _naming_faults(f"a temporary file in {tempfile.gettempdir()}"):
            draft = cleanup.enter_context(tempfile.SpooledTemporaryFile(_PRINTED_FROM_MEMORY))
            yield cast(BinaryIO, draft)
            draft.seek(0)
        shutil.copyfileobj(draft, sys.stdout.buffer)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8 text whole or not at all."""
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


def refuse_overwriting(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse, before any work, to write over an input, or where no file can be written."""
    sources = []
    for source in filter(None, inputs):
        with suppress(OSError, ValueError):
            sources.append(os.fstat(0) if source == "-" else Path(source).stat())
    targets = set()
    for output in filter(None, outputs):
        with _naming_faults(output):
            target = _checked_target(output)
            places = [place.stat() for place in (target, *target.parents) if place.exists()]
            if any(os.path.samestat(place, source) for place in places for source in sources):
                raise InputError(
                    f"{output} is an input or part of one, and must stay. Write elsewhere."
                )
        if target in targets:
            raise InputError(f"{output} is named for two outputs. Give each its own name.")
        targets.add(target)


def _checked_target(path: str | os.PathLike[str]) -> Path:
    """Follow links, so that a link stays one, and refuse a place that cannot take a file."""
    if Path(path).parts[:1] == ("-",):
        raise InputError("This is written to a file, not to standard output. Name one for -.")
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file. Choose another name.")
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"Cannot write {path}: {folder} is not a folder. Choose another place.")
    for place in (folder, target):
        if place.exists() and not os.access(place, os.W_OK):
            raise InputError(f"Cannot write {path}: {place} is read-only. Choose another place.")
    return target


@contextmanager
def _naming_faults(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Windows denies any change to a file that Excel, say, has open.
        held = isinstance(error, PermissionError)
        advice = "Close any program that has it open" if held else "Fix that"
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. {advice}, or choose another place."
        ) from error
