"""The bytes behind a file name: a file, standard input or a pipe, packed or not."""

import bz2
import gzip
import lzma
import os
import re
import shutil
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
# Formats that are read out of order: zip (Excel, .npz), old Excel and Parquet.
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FEATHER = b"ARROW1\0\0"
PARQUET = re.compile(rb"PAR1[^\w,;\t ]")


class Source:
    """Bytes that can be read from the start any number of times.

    Formats are told by content, never by extension. A pipe is kept in a temporary file.
    """

    def __init__(self, file: FileName) -> None:
        piped = os.fspath(file) == STANDARD_INPUT
        self.name = "standard input" if piped else os.fspath(file)
        self.path, self.members = Path(file), list[str]()
        self._unpack: Callable[..., Any] = Path.open
        with naming_faults(self.name):
            if piped:
                self._spool(sys.stdin.buffer)
            elif not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._spool(pipe)
            start = self.head(8)
            if unpack := next((_UNPACKERS[m] for m in _UNPACKERS if start.startswith(m)), None):
                self._unpack = unpack
                self._unpack_container()
            if self.head(4) == ZIP and self._open_archive():
                self._unpack_container()
                if self.head(4) == ZIP:
                    self._open_archive()
            if self.head(8) == _FEATHER:
                self._recode_feather()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the unpacked bytes."""
        with naming_faults(self.name), self._unpack(self.path, "rb") as stream:
            yield stream

    def head(self, size: int) -> bytes:
        """Read the first bytes."""
        with self.open() as stream:
            return stream.read(size)

    def _unpack_container(self) -> None:
        if (start := self.head(8)).startswith((ZIP, OLD_EXCEL)) or PARQUET.match(start):
            with self.open() as stream:
                self._spool(stream)

    def _recode_feather(self) -> None:
        """Turn Feather into Parquet, which holds the same types and has a reader here."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        with self.open() as stream, tempfile.TemporaryFile() as copy:
            batches = pa.ipc.open_file(stream)
            with pq.ParquetWriter(copy, batches.schema) as writer:
                for at in range(batches.num_record_batches):
                    writer.write_batch(batches.get_batch(at))
            copy.seek(0)
            self._spool(copy)

    def _open_archive(self) -> bool:
        """List the members of a workbook or ``.npz``; or turn to a lone file, and say so."""
        with zipfile.ZipFile(self.path) as archive:
            files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(files) == 1 and not files[0].endswith(".npy"):
            self._unpack = lambda path, mode: zipfile.Path(path, files[0]).open(mode)
            return True
        if not any(name.endswith((".npy", ".xml")) for name in files):
            raise InputError(
                f"{self.name} is an archive of {listing(files, 4)}, not a table. "
                "Unpack it and name one table; save tensors with numpy.savez."
            )
        self.members = files
        return False

    def _spool(self, stream: IO[bytes]) -> None:
        handle, name = tempfile.mkstemp(prefix="rocfront-")
        weakref.finalize(self, Path(name).unlink, missing_ok=True)
        with os.fdopen(handle, "wb") as copy:
            shutil.copyfileobj(stream, copy)
        self.path, self._unpack = Path(name), Path.open


@contextmanager
def naming_faults(name: str) -> Iterator[None]:
    """Turn whatever the system or a format's library raises on a bad file into an `InputError`."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a Rust library is no Exception.
        if isinstance(error, OSError) and error.strerror:
            held = isinstance(error, PermissionError)
            advice = ", and close any program that has it open" if held else ""
            raise InputError(
                f"Cannot read {name}: {error.strerror}. Name a readable file{advice}."
            ) from error
        raise InputError(f"{name} is damaged or cut short ({error}). Save it again.") from error
