"""Lists and mappings that were printed into one cell, by Python, NumPy, R, SQL or JSON."""

import re
from collections import Counter

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf|nan)"
_WRAPPER = re.compile(
    r"\b(?:tensor|array|list|c|\w*Vector|np\.\w+)\(|,\s*(?:dtype|device|grad_fn)=[^,)]*"
)
_ENCLOSED = re.compile(r"\[.*\]|\{.*\}|\(.*,.*\)", re.S)
_BARE = re.compile(rf"\*?{_NUMBER}(?:[,;| ]\s*\*?{_NUMBER})+")
_TOKEN = re.compile(
    rf"""(?:"([^"]*)"|'([^']*)'|\*?({_NUMBER})(?![\w.])|([^][(){{}},;|:="'\s][^][(){{}},:=]*))"""
    r"(\s*[:=])?"
)
_NESTED = re.compile(r"\d\s*,\s*\[")


def cell_items(cell: str) -> dict[str, str]:
    """Give the values in a cell, each under the ending that its column gets; none if no list.

    >>> cell_items("tensor([0.9000, 0.1000], device='cuda:0')")
    {'_0': '0.9000', '_1': '0.1000'}
    >>> cell_items("{'cat': 0.9, 'dog': 0.1}")
    {'_cat': '0.9', '_dog': '0.1'}
    >>> cell_items("[('dog', 0.9), ('cat', 0.1)]")
    {'_0_label': 'dog', '_0_score': '0.9', '_1_label': 'cat', '_1_score': '0.1'}
    """
    text = _WRAPPER.sub(lambda found: "(" * found[0].endswith("("), cell.strip())
    is_list = text != cell.strip() or _ENCLOSED.fullmatch(text) or _BARE.fullmatch(text)
    if not is_list or "..." in text or _NESTED.search(text):
        return {}
    key = ""
    items: list[tuple[str, str, bool]] = []
    for double, single, number, word, is_key in _TOKEN.findall(text):
        value = double or single or number or word.strip()
        if is_key:
            key = f"_{value}"
        elif word and text == f"[{word}]":  # Such as [deleted].
            return {}
        else:
            items.append((key, value, bool(number)))
    if not key and text.count("(") + text.count("[") > 2 and len(items) > 2:
        # Pairs of a class and its score, if words and numbers take turns.
        kinds = [is_number and not value.isdecimal() for _, value, is_number in items]
        if all(one != other for one, other in zip(kinds[::2], kinds[1::2], strict=False)):
            names = ("_score" if kind else "_label" for kind in kinds)
            items = [(name, *item[1:]) for name, item in zip(names, items, strict=True)]
    totals, seen = Counter(key for key, *_ in items), Counter[str]()
    found = {}
    for key, value, _ in items:
        found[f"_{seen[key]}{key}" if totals[key] > 1 else key] = value
        seen[key] += 1
    return found
