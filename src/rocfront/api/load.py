"""Opening saved files."""

import os

from rocfront.api.front import Front
from rocfront.api.rule import Rule
from rocfront.fronts.front import FrontRecord
from rocfront.io.saved.files import load_record


def load(path: str | os.PathLike[str]) -> Rule | Front:
    """Read a saved rule or front. Loading runs no code from the file.

    Parameters
    ----------
    path : str or path
        A rule's ``.json`` file or a front's ``.npz`` file, from this or any earlier release.
        The content says which it is, whatever the file is named.

    Returns
    -------
    Rule or Front
        Whichever the file holds.

    Raises
    ------
    InputError
        If the file is cut short, inconsistent, or of a newer format.

    See Also
    --------
    Rule.save : Write a rule.
    Front.save : Write a front.

    Examples
    --------
    >>> from rocfront import Rule
    >>> Rule.from_costs({("sick", "well"): 9}, classes=["sick", "well"]).save("rule.json")
    >>> load("rule.json").predict([[0.2, 0.8]]).tolist()
    ['sick']
    """
    record = load_record(path)
    return Front.of(record) if isinstance(record, FrontRecord) else Rule.of(record)
