from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.command_line")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which the repository does not carry."""
    if not REAL_DATA.is_dir():
        pytest.skip("the public data sets are absent")
    return REAL_DATA


@pytest.fixture
def cli(tmp_path, monkeypatch):
    from tests.command_line import CommandLine

    monkeypatch.chdir(tmp_path)
    return CommandLine()


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test names: an archive holds the time, on which workers would differ."""
    return argname if isinstance(val, bytes) else None
