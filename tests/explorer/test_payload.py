"""What the page holds. These need no browser."""

import base64
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import rocfront
from rocfront.explorer.packing import pack
from rocfront.explorer.page import render_report
from rocfront.explorer.pool import pool_of
from tests import fronts_to_draw as fronts


@given(st.lists(st.floats(allow_nan=False) | st.integers(-3, 70_000).map(float), max_size=20))
def test_packing_loses_nothing(values):
    packed = pack(np.array(values))
    kind = np.dtype(packed["type"]).newbyteorder("<")
    planes = np.frombuffer(zlib.decompress(base64.b64decode(packed["packed"])), np.uint8)
    assert_array_equal(np.frombuffer(planes.reshape(kind.itemsize, -1).T.tobytes(), kind), values)


def test_the_page_is_the_same_for_any_number_of_threads():
    pages = {render_report({"a": fronts.counted(3)}, title="", n_jobs=jobs) for jobs in (1, 3)}
    assert len(pages) == 1


def test_a_knn_rule_stays_out_of_the_page():
    rows = rocfront.datasets.make_three_class(20, random_state=0)
    front = rocfront.evolve_front(*rows, model="knn", evaluations=300, rivals=False)
    kept_row = front[0].to_json()["model"]["rows"][0]
    page = front.explore().html
    assert "contain training rows" in page
    assert '"name":"evolved front"' in page
    assert '"file":"front.npz"' in page
    assert '"template"' not in page
    assert repr(kept_row[0]) not in page


def test_a_page_of_many_fronts_holds_the_members_that_costs_select():
    front = fronts.counted(6, 1_500)
    pool = pool_of([front] * 20 + [fronts.counted(6)])
    assert len(pool[0].part) < 0.6 * len(front)
    assert len(pool[-1].part) == len(fronts.counted(6))
    assert front.pick().member in pool[0].members
    assert_array_equal(pool[0].part.held_out_counts, front.held_out_counts[pool[0].members])


def test_fronts_of_other_classes_cannot_be_overlaid():
    with pytest.raises(rocfront.InputError, match="'b' has the classes"):
        render_report({"a": fronts.counted(2), "b": fronts.counted(3)}, title="")


def test_the_explorer_is_saved_as_one_file(tmp_path):
    explorer = fronts.one_point().explore()
    explorer.save(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == explorer.html
    assert "Permission to use, copy, modify" in explorer.html
