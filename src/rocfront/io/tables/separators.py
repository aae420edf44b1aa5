"""Finding, from the first lines of a text, what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from rocfront.io.tables.numbers import is_number

SPACES = " "
# A separator that no line holds, for a table of one column.
NONE = "\x1e"
DECLARED = re.compile(r'"?sep=([ !#-~\t])"?\s*', re.IGNORECASE)
_WORD = re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+')
_DECIMAL_COMMA = re.compile(r"-?[0-9]+(,[0-9]+([eE][+-]?[0-9]+)?)?")

# Tables of predictions often carry the whole text that was classified.
csv.field_size_limit(max(csv.field_size_limit(), 1 << 26))


def find_separator(lines: Sequence[str]) -> str:
    """Choose the separator that gives the most of these lines one same number of cells."""
    if lines and (declared := DECLARED.fullmatch(lines[0])):
        return declared[1]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    filled = [line.strip() for line in lines if line.strip()]
    if filled[1:] and "," not in filled[0] and all(map(_DECIMAL_COMMA.fullmatch, filled[1:])):
        return NONE
    # The rarer a character is within cells, the earlier it comes, and the earlier wins a tie.
    merits = {
        separator: _regularity(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        for separator in "\t;|,"
    }
    merits["\t"] = max(merits["\t"], _regularity(line.split("\t") for line in lines))
    merits[SPACES] = _regularity(map(space_splitter(lines), lines), leftovers=",;|")
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > 0 else NONE


def space_splitter(lines: Sequence[str]) -> Callable[[str], list[str]]:
    """Make the function that splits on spaces: by position, where columns line up around gaps."""
    runs = (list(run) for is_empty, run in groupby(lines, str.isspace) if not is_empty)
    block = [line.rstrip() for line in max(runs, key=len, default=[])]
    counts = {len(line.split()) for line in block}
    if len(counts) < 2 or any('"' in line or "\t" in line for line in block):
        return _words
    used = {at for line in block for at, letter in enumerate(line) if letter != " "}
    cuts = sorted(at - 1 for at in used if at - 1 not in used)[1:]
    # R's heading of row names is no gap: there, only the first line is short.
    if len(cuts) + 1 != max(counts) or len(block[0].split()) != max(counts):
        return _words

    def split(line: str) -> list[str]:
        if any(line[at : at + 1].strip() for at in cuts):
            return _words(line)
        return [line[start:end].strip() for start, end in pairwise([0, *cuts, None])]

    return split


def _words(line: str) -> list[str]:
    return _WORD.findall(line) if '"' in line else line.split()


def _regularity(split: Iterable[list[str]], leftovers: str = "") -> float:
    rows = [row for row in split if "".join(row).strip()]
    later = rows[len(rows) // 2 :]
    widths = Counter(len(row) for row in later if len(row) > 1)
    if 2 * widths.total() < len(later) or not widths:
        return 0
    width = widths.most_common(1)[0][0]
    share = sum(len(row) == width for row in rows) / len(rows)
    # A wrong separator leaves the right one in its cells.
    held = sum(any(s in c and not is_number(c) for s in leftovers for c in row) for row in later)
    return share * (1 - held / len(later) / 2)
