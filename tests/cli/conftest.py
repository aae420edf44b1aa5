import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rocfront.cli.app import app


class CommandLine:
    """Runs commands in this process, in an empty folder."""

    def __call__(self, *words, stdin=None, code=0):
        result = CliRunner().invoke(app, list(map(str, words)), input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *words):
        return json.loads(self(*words, "--json").stdout)

    def refusal(self, *words, code=2):
        """Give the message of a command that must fail, print no result and write nothing."""
        before = set(filter(Path.is_file, Path().rglob("*")))
        result = self(*words, code=code)
        assert result.stdout == ""
        assert set(filter(Path.is_file, Path().rglob("*"))) == before
        return result.stderr

    def table(self, text, name="table.csv"):
        """Save a table in which " / " ends a row, and " x5" after a row makes five of it."""
        rows = (re.fullmatch(r"(.*?)(?: x(\d+))?", row) for row in text.split(" / "))
        Path(name).write_text("".join(f"{row[1]}\n" * int(row[2] or 1) for row in rows), "utf-8")
        return name


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CommandLine()
