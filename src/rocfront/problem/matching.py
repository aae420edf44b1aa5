"""Matching the names of score columns to the names of classes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rocfront.problem.errors import InputError, listing

_LOGIT_WORDS = frozenset({"logit", "logits", "logodds", "logprob", "logprobs", "logp"})
_PROBABILITY_WORDS = frozenset(
    {"prob", "probs", "proba", "probas", "probability", "probabilities", "posterior", "softmax"}
)
SCORE_WORDS = _LOGIT_WORDS | {
    *_PROBABILITY_WORDS,
    *("p", "pr", "phat", "score", "scores", "conf", "confidence", "confidences", "margin"),
    *("distribution", "propensity"),
    *("pred", "preds", "predict", "predicted", "prediction", "predictions", "output", "outputs"),
}
WEIGHT_WORDS = frozenset({"w", "wt", "wts", "wgt", "wgts", "weight", "weights"})
_ROW_WORDS = {"sample", "sampling", "case", "row", "instance", "example", "obs", "survey"}
_ROW_WORDS |= {"freq", "frequency", "importance"}
_FILLER_WORDS = frozenset({"class", "cls", "label", "of", "for"})
_POSITIVE_OF_PAIR = {("0", "1"): "1", ("-1", "1"): "1", ("false", "true"): "true"}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_WHOLE_NUMBER = re.compile(r"([+-]?(?:0|[1-9][0-9]*))\.0*")
_SAVETXT_NUMBER = re.compile(r"[+-]?[0-9]\.[0-9]+[eE]\+?[0-9]{2}")
_JOINER = re.compile(r"(?<=[^\W\d_])[-_]+(?=[^\W\d_])")
_LONGEST_NAME = 200


def class_name(text: str) -> str:
    """Tidy a label: no outer spaces, composed accents, and no point after a whole number.

    >>> [class_name(text) for text in (" ill ", "1.0", "2.000e+00", "001", "1.50")]
    ['ill', '1', '2', '001', '1.50']
    """
    name = unicodedata.normalize("NFC", text.strip().strip("\ufeff\u200b").strip())
    if _SAVETXT_NUMBER.fullmatch(name) and float(name).is_integer():
        return str(int(float(name)))
    whole = _WHOLE_NUMBER.fullmatch(name)
    return whole[1] if whole else name


def spelling_key(text: str) -> str:
    """Reduce a name so that spellings that differ only in case, spacing or a full stop agree.

    >>> [spelling_key(text) for text in ("Low_Rate", "low rate.", "A-", "I-II")]
    ['lowrate', 'lowrate', 'a-', 'i-ii']
    """
    key = "".join(class_name(unicodedata.normalize("NFKC", text)).casefold().split())
    key = key.removesuffix(".")
    # The grades I-II are not the grade III.
    key = _JOINER.sub("", key) if key.strip("ivx-_") else key
    return key[1:] if key.startswith("+") and key[1:].isdecimal() else key


def words(name: str) -> list[str]:
    """Split a column name into lower-case words.

    >>> words(".pred_trueLabel2")
    ['pred', 'true', 'label', '2']
    """
    return [word.casefold() for word in _WORD.findall(name)]


def says_row_weight(name: str) -> bool:
    """Tell whether a column is named as row weights, and could be no other weight.

    >>> [says_row_weight(name) for name in ("case_wts", "SAMPLEWEIGHT", "birth_weight")]
    [True, True, False]
    """
    joined = "".join(words(name))
    ends = (joined.removeprefix(word) for word in _ROW_WORDS if joined.startswith(word))
    return not WEIGHT_WORDS.isdisjoint(ends)


def name_finder(names: Sequence[str], *, loose: bool = False) -> Callable[[str], str | None]:
    """Make a function that gives the one name that a text spells, or None.

    An exact spelling wins. With ``loose``, inner punctuation may differ too, as when R turns
    ``Iris-setosa`` into ``Iris.setosa``.
    """
    keys: list[Callable[[str], str]] = [str, class_name, spelling_key]
    if loose:
        keys.append(_punctuation_key)
    indexes: list[dict[str, str | None]] = [{} for _ in keys]
    for name in dict.fromkeys(names):
        for key, index in zip(keys, indexes, strict=True):
            index[key(name)] = None if key(name) in index else name

    def find(text: str) -> str | None:
        for key, index in zip(keys, indexes, strict=True):
            if (spelling := key(text)) in index:
                return index[spelling]
        return None

    return find


def _punctuation_key(text: str) -> str:
    # Between digits, punctuation carries meaning: 1.5 is not 15.
    return re.sub(r"(?<=[^\W\d])[-_./]+(?=\w)|(?<=\w)[-_./]+(?=[^\W\d])", "", spelling_key(text))


@dataclass(frozen=True)
class ColumnFamily:
    """Columns whose names are a class name between one prefix and one suffix."""

    prefix: str
    suffix: str
    columns: dict[str, str]

    @property
    def is_bare(self) -> bool:
        """Whether the names are the class names themselves."""
        return not self.prefix and not self.suffix

    @property
    def says_score(self) -> bool:
        """Whether the prefix or suffix holds a word such as ``prob``."""
        return not SCORE_WORDS.isdisjoint(words(f"{self.prefix} {self.suffix}"))

    @property
    def is_plain(self) -> bool:
        """Whether no word beside the class name could change its meaning, as ``not`` would."""
        beside = words(self.prefix)[-1:] + words(self.suffix)[:1]
        return all(word in SCORE_WORDS or word in _FILLER_WORDS for word in beside)

    def strays(self, columns: Sequence[str]) -> dict[str, str]:
        """Find the other columns with this prefix and suffix, keyed by the text between them."""
        pattern = re.compile(f"{re.escape(self.prefix)}(.+){re.escape(self.suffix)}", re.I)
        taken = set(self.columns.values())
        fits = (pattern.fullmatch(column) for column in columns if column not in taken)
        return {fit[1]: fit[0] for fit in fits if fit}


def match_columns(columns: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """Map each class that has a score column to that column, in the order of ``classes``.

    >>> match_columns(["id", ".pred_well", ".pred_ill"], ["ill", "well"])
    {'ill': '.pred_ill', 'well': '.pred_well'}
    """
    family = match_family(columns, classes)
    return dict(family.columns) if family else {}


def match_family(columns: Sequence[str], classes: Sequence[str]) -> ColumnFamily | None:
    """Find the family of columns that scores the classes; refuse if several do equally well."""
    families = best_families(columns, classes)
    if len(families) > 1:
        first, second = (listing(family.columns.values(), 4) for family in families[:2])
        raise InputError(
            f"Two sets of columns could be the scores: {first}; and {second}. "
            "Name one set with --scores, or leave the other out."
        )
    if not families:
        return None
    family = families[0]
    strays = [name for name in family.strays(columns) if not family.is_bare or name.isdecimal()]
    if len(family.columns) < len(classes) and any(name.isdecimal() for name in strays):
        # Beside prob_0, prob_1 is the second column, and not the score of a class named 1.
        raise InputError(
            f"The classes are {listing(classes)}, but the score columns are numbered "
            f"{listing(sorted([*family.columns, *strays]))}. Rename the columns after the "
            "classes, or pair them as --scores CLASS=COLUMN,CLASS=COLUMN."
        )
    return family


def best_families(columns: Sequence[str], classes: Sequence[str]) -> list[ColumnFamily]:
    """List the distinct families that fit the classes best."""

    def merit(family: ColumnFamily) -> tuple[bool, int]:
        return family.is_plain or family.says_score, len(family.columns)

    families = [
        family
        for family in _families(columns, classes)
        if family.is_plain or len(family.columns) == len(classes) > 1
    ]
    best = max(map(merit, families), default=None)
    distinct: dict[frozenset[str], ColumnFamily] = {}
    # Of two readings of the same columns, the one with the longer class names is meant.
    for family in sorted(families, key=lambda family: len(family.prefix + family.suffix)):
        if merit(family) == best:
            distinct.setdefault(frozenset(family.columns.values()), family)
    return list(distinct.values())


def class_mentions(columns: Sequence[str]) -> Callable[[Sequence[str]], list[str]]:
    """Make a function that lists the columns whose names may hold one of some classes.

    It lets many sets of classes be tried on a wide table, without a pass over all its names.

    >>> class_mentions(["p_cat", "age", "P(Dog)"])(["dog", "cat"])
    ['p_cat', 'P(Dog)']
    """
    key, index = cache(_punctuation_key), defaultdict(list)
    for at, column in enumerate(columns):
        for _, core, _ in _splits(column):
            index[key(core)].append(at)

    def mentions(classes: Sequence[str]) -> list[str]:
        return [columns[at] for at in sorted({at for name in classes for at in index[key(name)]})]

    return mentions


def _families(columns: Sequence[str], classes: Sequence[str]) -> Iterator[ColumnFamily]:
    find = cache(name_finder(classes, loose=True))
    found: defaultdict[tuple[str, str], defaultdict[str, list[str]]]
    found = defaultdict(lambda: defaultdict(list))
    for column in columns:
        for prefix, core, suffix in _splits(column):
            if (name := find(core)) is not None:
                found[prefix.lower(), suffix.lower()][name].append(column)
    for (prefix, suffix), named in found.items():
        yield ColumnFamily(prefix, suffix, {c: named[c][0] for c in classes if c in named})
        if any(len(rivals) > 1 for rivals in named.values()):
            yield ColumnFamily(prefix, suffix, {c: named[c][-1] for c in classes if c in named})


def _splits(column: str) -> Iterator[tuple[str, str, str]]:
    """Cut a name into prefix, core and suffix in every way that leaves its words whole."""
    yield "", column, ""
    if len(column) > _LONGEST_NAME:
        return
    inside = {at for word in _WORD.finditer(column) for at in range(word.start() + 1, word.end())}
    cuts = [at for at in range(len(column) + 1) if at not in inside]
    for start in cuts[:12]:
        for end in cuts[-12:]:
            prefix, core, suffix = column[:start], column[start:end], column[end:]
            if core and core != column and core == core.strip() and not _cuts_number(prefix, core):
                yield prefix, core, suffix


def _cuts_number(prefix: str, core: str) -> bool:
    """Tell whether a cut takes the dash of ``prob-1`` for a sign, or drops that of ``prob_-1``."""
    if core[0] in "+-":
        return prefix[-1:].isalnum()
    return core[0].isdecimal() and prefix.endswith("-") and not prefix[-2:-1].isalnum()


def default_positive(classes: Sequence[str]) -> str | None:
    """Give the class that an unnamed lone score belongs to by custom: 1 or true.

    >>> default_positive(["TRUE", "FALSE"]), default_positive(["ill", "well"])
    ('TRUE', None)
    """
    by_key = {spelling_key(name): name for name in classes}
    for pair, positive in _POSITIVE_OF_PAIR.items():
        if len(classes) == 2 and set(pair) == set(by_key):
            return by_key[positive]
    return None


def lone_score_class(column: str | None, classes: Sequence[str], positive: str | None) -> str:
    """Decide which of two classes a lone score belongs to.

    It is the class that its column names; failing that ``positive``; failing that 1 or true.
    """
    if positive is not None and name_finder(classes)(positive) is None:
        raise InputError(
            f"The positive class {positive!r} is not among the labels. "
            f"Choose one of {listing(classes)}."
        )
    named = match_columns([column], classes) if column is not None else {}
    if named:
        return next(iter(named))
    owner = default_positive(classes) if positive is None else name_finder(classes)(positive)
    if owner is None:
        subject = "There is one score" if column is None else f"The one score column is {column!r}"
        raise InputError(
            f"{subject}, and nothing says which of the classes {listing(classes)} a high score "
            "stands for. Name that class with --positive CLASS (positive= in Python), or name "
            "the column after it."
        )
    return owner


def names_say_logit(columns: Sequence[str], classes: Sequence[str] = ()) -> bool:
    """Tell whether every column is named as a logit, in words that no class name holds."""
    return _names_say(_LOGIT_WORDS, columns, classes)


def names_say_probability(columns: Sequence[str], classes: Sequence[str] = ()) -> bool:
    """Tell whether every column is named as a probability, and not as its logarithm."""
    return _names_say(_PROBABILITY_WORDS, columns, classes)


def _names_say(vocabulary: frozenset[str], columns: Sequence[str], classes: Sequence[str]) -> bool:
    telling = vocabulary - {word for name in classes for word in words(name)}
    return bool(columns) and all(
        not telling.isdisjoint(words(re.sub(r"(?i)log[_ .-](?=odds|prob)", "log", column)))
        for column in columns
    )
