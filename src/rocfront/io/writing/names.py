"""What a file's name promises, and whether rocfront wrote the file that has it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rocfront.problem.errors import InputError

_FORMATS = (
    "arff arrow avro bz2 csv db feather gz gzip h5 htm html joblib json jsonl ndjson npy npz ods "
    "onnx orc parquet pdf pickle pkl png pq rds sql sqlite svg tab tar tsv xls xlsm xlsx xml xz "
    "yaml yml zip zst"
)
# How the files of a report begin, in every release.
_OWN = {
    ".html": rb"(?s)<!doctype html>.*<title>(.* \xc2\xb7 rocfront|rocfront study)</title>",
    ".npz": rb"(?s)PK.{28}header\.npy",
    ".csv": rb'member,(threshold,)?"?selection |truth,prob_healthy,prob_mild,prob_severe\n'
    rb"|dataset,(model,optimizer,size|splits,claim|splits,model,optimizer),",
    ".png": rb"(?s).*Software\0rocfront",
}


def refuse_misnamed(path: str | os.PathLike[str], *suffixes: str) -> None:
    """Refuse a name that promises a known format other than these."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes and suffix[1:] in _FORMATS.split():
        raise InputError(
            f"Cannot write {path}: this is not saved as {suffix}. "
            f"End the name in {' or '.join(suffixes)}."
        )


def refuse_foreign(paths: Iterable[Path]) -> None:
    """Refuse to replace a user's own file that has the name of one of a report's."""
    for path in paths:
        if os.access(path, os.R_OK) and path.is_file():
            with path.open("rb") as stream:
                start = stream.read(1 << 14)
            if start and not re.match(_OWN[path.suffix], start):
                raise InputError(
                    f"{path} was not written by rocfront, and would be overwritten. "
                    "Move it, or choose another --out."
                )
