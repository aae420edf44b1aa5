"""Opening saved files."""

import os

from rocfront.api.front import Front
from rocfront.api.rule import Rule
from rocfront.fronts.front import FrontRecord
from rocfront.io.saved.files import load_record


def load(path: str | os.PathLike[str]) -> Rule | Front:
    """Read a rule (``.json``) or a front (``.npz``), whatever the file is named.

    A file that is cut short, inconsistent or from a newer version raises `InputError`.
    """
    record = load_record(path)
    return Front.of(record) if isinstance(record, FrontRecord) else Rule.of(record)
