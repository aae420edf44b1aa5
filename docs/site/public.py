"""What is public. The reference shows exactly this, and the tests pin it."""

import inspect
import re

import rocfront

_OWN_LAYERS = ("rocfront.api", "rocfront.estimators")
_INHERITED_METHODS = {"Rule": ["describe", "to_json"], "SelfOrganizingMap": ["describe"]}
_PRIVATE_METHODS = {"of", "shortfall", "to_json"}


def public_names():
    """Map each public name, such as ``pick`` or ``plots.roc_curve``, to what it names."""
    names = {name: getattr(rocfront, name) for name in rocfront.__all__}
    for name, module in list(names.items()):
        if inspect.ismodule(module):
            names |= {f"{name}.{member}": getattr(module, member) for member in module.__all__}
    return names


def public_methods(kind):
    """List the methods of a class, but not those of the records below it or of scikit-learn."""
    own = [base for base in kind.__mro__ if base is kind or base.__module__.startswith(_OWN_LAYERS)]
    names = [
        name
        for base in own
        for name, value in vars(base).items()
        if inspect.isfunction(value) or isinstance(value, classmethod)
        if not name.startswith("_") and name not in _PRIVATE_METHODS
    ]
    return list(dict.fromkeys(names + _INHERITED_METHODS.get(kind.__name__, [])))


def is_called_by_users(value):
    """Tell functions and scikit-learn classes from results, whose constructors are private."""
    is_estimator = inspect.isclass(value) and value.__module__.startswith("rocfront.estimators")
    return inspect.isroutine(value) or is_estimator


def section(value, title):
    """Map each name in a section of a NumPy-style docstring to its type and its description."""
    pattern = rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-{{3,}}\n|\Z)"
    body = re.search(pattern, inspect.getdoc(value) or "", re.M | re.S)
    entries = re.findall(r"^(\S.*?)(?: : (.*))?$((?:\n +.*)*)", body[1] if body else "", re.M)
    return {
        name: (kind, text.strip()) for names, kind, text in entries for name in names.split(", ")
    }
