"""Turning bytes into text."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from rocfront.io.tables.source import Source
from rocfront.problem.errors import InputError

MAX_LINE_MB = 10
# A JSON document is often one line.
_MAX_JSON_LINE_MB = 1000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK = 1 << 17


class Text:
    """A source of text. One quick pass finds its encoding, and counts and measures its lines."""

    def __init__(self, source: Source) -> None:
        self._source, self.name, self.line_count = source, source.name, 0
        is_json = source.head(64).lstrip(b"\xef\xbb\xbf \r\n")[:1] in (b"[", b"{")
        limit = _MAX_JSON_LINE_MB if is_json else MAX_LINE_MB
        # The first block that is not plain ASCII, however late, shows the encoding.
        telling, length = b"", 0
        with source.open() as stream:
            while block := stream.read(_BLOCK):
                if not telling and (not block.isascii() or b"\0" in block):
                    telling = block
                end = b"\n" if b"\n" in block else b"\r"
                first = block.find(end)
                if length + (len(block) if first < 0 else first) > limit * 10**6:
                    raise InputError(
                        f"{self.name}, line {self.line_count + 1}: it is over the limit of "
                        f"{limit:,} MB for a line. Shorten or leave out such long cells."
                    )
                length = length + len(block) if first < 0 else len(block) - block.rfind(end) - 1
                self.line_count += _count(block, end)
        found = _encoding_of(telling) if telling else None
        self._encoding = found or "utf-8"
        advice = "If names look garbled, save it as UTF-8."
        is_western = found == "Windows-1252"
        self.notes = [f"{self.name} was read as {found}. {advice}"] if is_western else []

    def pieces(self, size: int = _BLOCK, first_line: int = 1) -> Iterator[str]:
        """Yield whole lines, about ``size`` characters at a time, with their own line ends."""
        with (
            self._source.open() as stream,
            io.TextIOWrapper(stream, self._encoding, newline="") as text,
        ):
            read = partial(text.read, min(size, _BLOCK))
            try:
                next(islice(text, first_line - 1, first_line - 1), None)
                # Blocks are decoded in the cache, and then copied only once.
                while blocks := [*islice(iter(read, ""), max(1, size // _BLOCK))]:
                    # Only the last piece ends in an empty line.
                    while (line := text.readline()).isspace():
                        blocks.append(line)
                    piece = "".join([*blocks, line])
                    # Fixed-width exports pad their cells with NUL.
                    piece = piece.replace("\0", "") if "\0" in piece else piece
                    yield piece if piece.endswith(("\r", "\n")) else piece + "\n"
            except UnicodeError as error:
                raise InputError(
                    f"{self.name} is neither text in one encoding nor a kind of table that "
                    "rocfront reads. Save it as UTF-8 CSV, Excel, Parquet, JSON Lines or .npz."
                ) from error

    def lines(self) -> Iterator[str]:
        """Yield the lines, with their own line ends."""
        for piece in self.pieces():
            yield from io.StringIO(piece, newline="")


def _encoding_of(block: bytes) -> str | None:
    import chardet  # Slow to load, and plain ASCII does without it.

    return chardet.detect(block, include_encodings=_ENCODINGS)["encoding"]


def _count(block: bytes, byte: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == byte[0]))


def count_lines(text: str) -> int:
    """Count the line ends of any kind."""
    # NumPy counts several times as fast as `str.count`, on blocks that stay in the cache.
    blocks = (text[start : start + _BLOCK].encode() for start in range(0, len(text), _BLOCK))
    feeds = sum(_count(block, b"\n") for block in blocks)
    return feeds + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)
