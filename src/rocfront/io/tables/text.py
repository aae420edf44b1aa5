"""Turning bytes into lines of text."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rocfront.io.tables.source import Source
from rocfront.problem.errors import InputError

# The UTF-32 marks come first, since the little-endian one starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UTF8 = "utf-8-sig"
_WESTERN_FALLBACK = "rocfront.cp1252"
_ODD_SPACES = b"\v\f\x1c\x1d\x1e\x1f"
_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 26), *range(28, 31)])


def _decode_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Falling back byte by byte keeps a name whole in a file that was joined from two encodings.
codecs.register_error(_WESTERN_FALLBACK, _decode_as_western)


@dataclass(frozen=True)
class Text:
    """A source of text, with what one quick pass over its bytes found."""

    source: Source
    encoding: str
    is_utf8: bool
    # Whether it is ASCII, with no white space but spaces, tabs and line ends.
    is_simple: bool
    has_nul: bool
    has_lone_return: bool
    line_count: int

    @property
    def notes(self) -> list[str]:
        """The guess at the encoding, if one was needed."""
        if self.is_utf8 or self.encoding != _UTF8:
            return []
        return [
            f"{self.source.name} is not UTF-8, and was read as Windows-1252. "
            "If names look garbled, save it as UTF-8."
        ]

    def lines(self) -> Iterator[str]:
        """Yield the lines, each ending in a plain line feed if it had an end."""
        errors = _WESTERN_FALLBACK if self.encoding == _UTF8 else "strict"
        with self.source.open() as stream, io.TextIOWrapper(stream, self.encoding, errors) as text:
            try:
                # Fixed-width exports pad their cells with NUL.
                yield from (line.replace("\0", "") for line in text) if self.has_nul else text
            except UnicodeError as error:
                raise self.source.damaged(error) from error


def survey(source: Source) -> Text:
    """Find the encoding of a source, and count its lines."""
    encoding = _wide_encoding(source) or _UTF8
    decoder = codecs.getincrementaldecoder("utf-8")()
    is_utf8, is_simple, has_nul = encoding == _UTF8, True, False
    feeds, lone_returns, last = 0, 0, b""
    for block in source.blocks():
        feeds += count_byte(block, "\n")
        if b"\r" in block or last == b"\r":
            lone_returns += count_byte(block, "\r") - (last + block).count(b"\r\n")
        last = block[-1:]
        has_nul = has_nul or b"\0" in block
        is_simple = is_simple and block.isascii() and not any(map(block.__contains__, _ODD_SPACES))
        if is_utf8 and not is_simple:
            try:
                decoder.decode(block)
            except UnicodeDecodeError:
                is_utf8 = False
    is_utf8 = is_utf8 and not decoder.getstate()[0]
    return Text(
        source, encoding, is_utf8, is_simple, has_nul, lone_returns > 0, feeds or lone_returns
    )


def count_byte(block: bytes, character: str) -> int:
    """Count one ASCII character, several times faster than ``bytes.count``."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _wide_encoding(source: Source) -> str | None:
    head = source.head(4096)
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 100:
        return "utf-16-le" if odd > even else "utf-16-be"
    is_tar = head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]
    if is_tar or len(head) - len(head.translate(None, _CONTROL_BYTES)) > len(head) / 50:
        raise InputError(
            f"{source.name} is neither text nor a kind of table that rocfront reads. "
            "Unpack it, or save it as CSV, Excel, Parquet, JSON Lines or .npz."
        )
    return None
