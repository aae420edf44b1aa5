"""What a release offers stays on offer. ``public_api.json`` may grow, but nothing may leave it.

After adding to the API, run ``python -m tests.test_public_api`` to add it to that file.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import rocfront
from docs.site.public import is_called_by_users, public_methods, public_names, section
from rocfront.cli.app import app
from tests.tables import TABLE_T

PINNED = Path(__file__).with_name("public_api.json")
RESULTS = ("Front", "Rule", "Performance", "Choice", "Monitoring", "Comparison", "Estimate")


def parameters(name, function):
    """Give a line for each parameter, with its position if it has one, and its default."""
    lines = {name}
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = f"{position}: " if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        lines.add(f"{name}({place}{parameter.name}{default})")
    return lines


def python_api():
    lines = set()
    for name, value in public_names().items():
        lines |= parameters(name, value) if is_called_by_users(value) else {name}
    for name in RESULTS:
        kind = getattr(rocfront, name)
        for attribute in section(kind, "Attributes"):
            assert attribute in kind.__dataclass_fields__ or hasattr(kind, attribute), attribute
            lines.add(f"{name}.{attribute}")
        for method in public_methods(kind):
            lines |= parameters(f"{name}.{method}", getattr(kind, method))
    return lines


def flags():
    return {
        f"rocfront {name} {flag}"
        for name, command in typer.main.get_command(app).commands.items()
        for parameter in command.params
        for flag in (*parameter.opts, *parameter.secondary_opts)
        if flag.startswith("-")
    }


@pytest.mark.parametrize(("part", "offered"), [("python", python_api), ("flags", flags)])
def test_what_is_pinned_is_what_is_offered(part, offered):
    assert offered() == set(json.loads(PINNED.read_text())[part])


FRONT = "classes front_classes rows held_out_rows support front_size evaluation baselines warnings "
FRONT += "baseline_differences notes " + " ".join(
    f"{f} {f}_sampling_error {f}_monte_carlo_error {f}_upper_bound" for f in ("aec", "gini")
)
FIGURES = (
    "classes decisions rows evaluation confidence counts rates lower upper recall precision "
    "referred costs priors expected_cost expected_cost_error limits warnings "
    "accuracy automated_classes costs_per_amount total_cost subgroups"
)
JSON_KEYS = {
    "analyze table.csv": f"{FRONT} auc argmax_counts",
    "evolve table.csv --label y --evaluations 200 --size 2": FRONT,
    "pick table.csv": f"{FIGURES} certified certificate baselines savings member mixture "
    "price_of_limits",
    "check rule.json table.csv": FIGURES,
    "apply rule.json table.csv --out out.csv": "rows called guarded_cells warnings",
    "monitor rule.json table.csv": (
        "rows shares drift priors priors_lower priors_upper limits expected_cost confidence "
        "warnings"
    ),
    "compare table.csv table.csv": (
        "classes evaluation confidence paired best models pairs wins warnings"
    ),
    "study table.csv --label y --sizes 2 --repeats 1 --evaluations 200 --jobs 1": (
        "runs resumed failures cpu_seconds means warnings"
    ),
}


@pytest.mark.parametrize("command", JSON_KEYS)
def test_json_keys_stay(cli, command):
    cli("pick", cli.table(TABLE_T), "--out", "rule.json")
    assert set(cli.json(*command.split())) == set(JSON_KEYS[command].split())


def test_help_imports_nothing_heavy():
    code = "import sys, rocfront.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "pandas", "scipy", "sklearn", "matplotlib"} & set(loaded)


if __name__ == "__main__":
    old = json.loads(PINNED.read_text())
    new = {"python": python_api(), "flags": flags()}
    PINNED.write_text(json.dumps({k: sorted({*old[k], *new[k]}) for k in new}, indent=1) + "\n")
