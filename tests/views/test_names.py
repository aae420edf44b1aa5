import pytest

from rocfront.views.names import short_names


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Iris-versicolor", "Iris-virginica"], ["Iris-versicolor", "Iris-virginica"]),
        (["build wind float", "build wind non-float"], ["#1 float", "#2 non-float"]),
        (["x" * 59 + "a", "x" * 59 + "b"], ["#1 xxxxxa", "#2 xxxxxb"]),
        (["Benign fibroadenoma, no atypia", "y" * 30], ["#1 Benign", "#2 yyyyyyyyyyyyyy…"]),
        (
            ["the same long beginning", "the same long beginning too"],
            ["#1 beginning", "#2 beginning too"],
        ),
    ],
)
def test_short_names_keep_the_part_that_tells_classes_apart(names, expected):
    assert list(short_names(names)) == expected
