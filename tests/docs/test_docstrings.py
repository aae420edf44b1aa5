"""A public docstring stands alone."""

import ast
import inspect
import pkgutil
import re

import pytest

import rocfront
from docs.site.public import is_called_by_users, public_methods, public_names, section
from tests.docs.pages import ROOT

NAMES = {name: value for name, value in public_names().items() if not inspect.ismodule(value)}
METHODS = {
    f"{name}.{method}": getattr(kind, method)
    for name, kind in NAMES.items()
    if inspect.isclass(kind)
    for method in public_methods(kind)
}
CALLABLES = {name: value for name, value in NAMES.items() if is_called_by_users(value)} | METHODS


@pytest.mark.parametrize("name", CALLABLES)
def test_each_parameter_is_described_with_its_default(name):
    parameters = dict(inspect.signature(CALLABLES[name]).parameters)
    parameters.pop("self", None)
    described = {key.lstrip("*"): v for key, v in section(CALLABLES[name], "Parameters").items()}
    assert set(described) == set(parameters)
    for key, parameter in parameters.items():
        kind, description = described[key]
        assert kind, key
        assert description, key
        if parameter.default is not parameter.empty:
            default = re.search(r", default[ =](.+)", kind)
            assert default, key
            assert ast.literal_eval(default[1]) == parameter.default, key


@pytest.mark.parametrize("name", NAMES)
def test_each_name_has_an_example_and_leads_on(name):
    value = NAMES[name]
    assert ">>> " in value.__doc__
    if inspect.isfunction(value) and value.__annotations__["return"] is not None:
        assert section(value, "Returns")
    related = section(value, "See Also")
    assert related
    module = ".".join(["rocfront", *name.split(".")[:-1]])
    for other in related:
        pkgutil.resolve_name(
            other if other.startswith(("rocfront.", "sklearn.")) else f"{module}.{other}"
        )


def test_the_overview_names_everything():
    overview = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in rocfront.__all__ if f"`{name}`" not in overview] == []
