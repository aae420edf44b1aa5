import itertools

import pytest


@pytest.fixture
def write(tmp_path):
    """Save bytes, or text in which " / " ends a line, and give the path."""
    numbers = itertools.count()

    def save(content):
        path = tmp_path / f"table{next(numbers)}"
        is_text = isinstance(content, str)
        path.write_bytes((content.replace(" / ", "\n") + "\n").encode() if is_text else content)
        return path

    return save
