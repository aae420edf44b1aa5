"""No command loses a user's file."""

import errno
import os
import shlex
import subprocess
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rocfront
from rocfront.cli.console import command_line

TABLE = "y,p / n,.1 x5 / n,.6 x5 / p,.4 x5 / p,.9 x5"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("front.csv", "analyze front.csv --out ."),
        ("front.csv", "analyze other.csv --test front.csv --out ."),
        ("front.csv", "evolve front.csv --out ."),
        ("report.html", "compare other.csv report.html --out ."),
        ("table.csv", "pick table.csv --out table.csv"),
        ("table.csv", "pick other.csv --test table.csv --out table.csv"),
        ("table.csv", "pick other.csv --costs table.csv --out table.csv"),
        ("table.png", "pick table.png --figure table.png"),
        ("table.csv", "apply rule.json table.csv --out table.csv"),
        ("table.csv", "apply rule.json table.csv --out rule.json"),
    ],
)
def test_no_command_overwrites_its_input(cli, name, command):
    cli.table(TABLE, name)
    cli.table(TABLE, "other.csv")
    rocfront.Rule.from_costs(classes=["n", "p"], positive="p").save("rule.json")
    before = files()
    assert "is an input" in cli.refusal(*command.split())
    assert files() == before


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("analyze table.csv", 3),
        ("pick table.csv --out rule.json --figure figure.svg", 2),
    ],
)
def test_a_disk_that_fills_at_the_last_output_leaves_all_the_older_ones(
    cli, monkeypatch, command, outputs
):
    cli.table(TABLE)
    cli(*command.split())
    cli.table(f"{TABLE} / p,.05 x20")
    before, written = files(), []

    def fill_up(file):
        written.append(file)
        if len(written) == outputs:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    assert "No space left" in cli.refusal(*command.split())
    assert files() == before


@pytest.mark.parametrize("name", ["report.html", "front.csv", "front.npz"])
def test_a_report_replaces_only_its_own_files(cli, name):
    cli("analyze", cli.table(TABLE), "--out", ".")
    Path(name).write_text("<!doctype html><title>My notes on rocfront</title>")
    before = files()
    assert f"{name} was not written by rocfront" in cli.refusal(
        "analyze", "table.csv", "--out", "."
    )
    assert files() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_files_and_exit_codes_do_not_depend_on_who_listens(cli):
    rocfront.Rule.from_costs(classes=["n", "p"], positive="p").save("rule.json")
    command = [
        sys.executable,
        "-m",
        "rocfront",
        "apply",
        "rule.json",
        cli.table(f"Title / {TABLE}"),
    ]
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as gone:
        assert subprocess.call([*command, "--out", "out.csv"], stdout=gone, stderr=gone) == 0
    assert len(Path("out.csv").read_text().splitlines()) == 21
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run([*command, "--quiet"], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr == b"Error: Cannot write to standard output: No space left on device.\n"


def test_odd_class_names_harm_neither_a_figure_nor_the_terminal(cli):
    table = cli.table(TABLE.replace("n,", "\u5065\u5eb7\x1b[2J\x07,"))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        result = cli("pick", table, "--figure", "figure.svg")
    assert "\x1b" not in result.output
    assert "\\x1b[2J" in result.output
    assert ElementTree.parse("figure.svg").getroot().tag.endswith("svg")


def test_a_printed_command_reads_back_as_its_words():
    words = [
        "a b",
        "a,b",
        "@x",
        "it's",
        "it's $5",
        "\u2019",
        "C:\\data",
        "-x.csv",
        "--cost=a:b=5",
        "",
    ]
    line = command_line(*words)
    assert os.name == "nt" or shlex.split(line) == ["rocfront", *words]
    # PowerShell would split, expand or drop these, were they bare.
    assert all(f"'{word}'" in line for word in ["a,b", "@x", "-x.csv"])
