"""The bytes behind a file name: a file, standard input or a pipe, packed or not."""

import bz2
import gzip
import lzma
import os
import shutil
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from rocfront.problem.errors import InputError, listing

FileName: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
_UNPACKERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
# What zipfile raises for damaged, encrypted or oddly packed archives.
_ZIP_FAULTS = (zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError)


class Source:
    """Bytes that can be read from the start any number of times.

    Formats are told by content, never by extension. A pipe is kept in a temporary file.
    """

    def __init__(self, file: FileName) -> None:
        piped = os.fspath(file) == STANDARD_INPUT
        self.name = "standard input" if piped else os.fspath(file)
        self.path = Path(file)
        self.members: list[str] = []
        with self._naming_faults():
            if piped:
                self.path = self._spool(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self.path = self._spool(pipe)
            with self.path.open("rb") as stream:
                start = stream.read(8)
        self._unpack = next((_UNPACKERS[m] for m in _UNPACKERS if start.startswith(m)), None)
        if start.startswith(b"PK\x03\x04"):
            self._list_members()

    @property
    def is_plain(self) -> bool:
        """Whether ``path`` holds the very bytes that `open` gives."""
        return self._unpack is None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the unpacked bytes; a fault while reading them becomes an `InputError`."""
        with self._naming_faults(), (self._unpack or Path.open)(self.path, "rb") as stream:
            yield stream

    def head(self, size: int) -> bytes:
        """Read the first bytes."""
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        """Read all bytes, a cache-sized block at a time."""
        with self.open() as stream:
            yield from iter(lambda: stream.read(1 << 18), b"")

    def _list_members(self) -> None:
        try:
            with zipfile.ZipFile(self.path) as archive:
                names = archive.namelist()
        except (*_ZIP_FAULTS, OSError) as error:
            raise self.damaged(error) from error
        files = [name for name in names if not name.endswith("/") and "__MACOSX" not in name]
        if len(files) == 1 and not files[0].endswith(".npy"):
            self._unpack = lambda path, mode: self._open_member(files[0])
        elif any(name.endswith((".npy", ".xml")) for name in files):
            self.members = files
        else:
            raise InputError(
                f"{self.name} is an archive of {listing(files, 4)}, not a table. "
                "Unpack it and name one table; save tensors with numpy.savez."
            )

    @contextmanager
    def _open_member(self, member: str) -> Iterator[IO[bytes]]:
        with ExitStack() as stack:
            try:
                archive = stack.enter_context(zipfile.ZipFile(self.path))
                stream = stack.enter_context(archive.open(member))
            except _ZIP_FAULTS as error:
                raise self.damaged(error) from error
            yield stream

    def _spool(self, pipe: IO[bytes]) -> Path:
        handle, name = tempfile.mkstemp(prefix="rocfront-")
        weakref.finalize(self, Path(name).unlink, missing_ok=True)
        with os.fdopen(handle, "wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return Path(name)

    def damaged(self, cause: BaseException) -> InputError:
        """Word the refusal of a file that its format's reader gave up on."""
        return InputError(f"{self.name} is damaged or cut short ({cause}). Save or copy it again.")

    @contextmanager
    def foreign_reader(self) -> Iterator[None]:
        """Turn whatever a format's library raises on bad bytes into an `InputError`."""
        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:  # A panic in a Rust library is no Exception.
            raise self.damaged(error) from error

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise self.damaged(error) from error
        except OSError as error:
            if error.strerror is None:
                raise self.damaged(error) from error
            raise InputError(
                f"Cannot read {self.name}: {error.strerror}. Name a readable file."
            ) from error
