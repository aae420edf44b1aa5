import json
from pathlib import Path

from typer.testing import CliRunner

from rocfront.cli.app import app
from tests.tables import as_csv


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
        Path(name).write_text(as_csv(text), "utf-8")
        return name
