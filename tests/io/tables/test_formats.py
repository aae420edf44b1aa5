import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rocfront import InputError
from rocfront.io.columns.features import read_features
from rocfront.io.columns.predictions import read_predictions
from rocfront.io.tables import read_table

LOGITS = [[2.0, -1.0, 0.1], [0.5, 1.5, -3.0], [-0.25, 0.0, 4.0]]


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def npz(**arrays):
    return saved(lambda stream: np.savez(stream, **arrays))


def parquet(**columns):
    return saved(lambda stream: pq.write_table(pa.table(columns), stream))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def zipped(content):
    def save(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("table", content)

    return saved(save)


def spark_vector(row):
    if all(row):
        return {"type": 1, "size": None, "indices": None, "values": row}
    indices = np.flatnonzero(row).tolist()
    return {"type": 0, "size": len(row), "indices": indices, "values": [row[i] for i in indices]}


RECORDS = [{"label": label, "logits": row} for label, row in enumerate(LOGITS)]
LOGIT_FILES = {
    "npz": lambda: npz(logits=LOGITS, labels=[0, 1, 2], epoch=3),
    "npz, one-hot": lambda: npz(logits=LOGITS, y_true=np.eye(3)),
    "npz, big-endian": lambda: npz(logits=LOGITS, y=np.array([[0], [1], [2]], ">f4")),
    "parquet list": lambda: parquet(label=[0, 1, 2], logits=LOGITS, tokens=[[1], [2, 3], []]),
    "parquet struct": lambda: parquet(
        label=["0", "1", "2"], logit=[dict(zip("012", row, strict=True)) for row in LOGITS]
    ),
    "parquet tensor": lambda: parquet(
        label=[0, 1, 2], logits=pa.FixedShapeTensorArray.from_numpy_ndarray(np.array(LOGITS))
    ),
    "parquet map": lambda: parquet(
        label=[0, 1, 2],
        logit=pa.array(
            [[*enumerate(row)][::-1] for row in LOGITS], pa.map_(pa.int8(), pa.float64())
        ),
    ),
    "spark vectors": lambda: parquet(label=[0.0, 1.0, 2.0], logits=[*map(spark_vector, LOGITS)]),
    "json lines": lambda: "\n".join(map(json.dumps, RECORDS)),
    "json array": lambda: json.dumps(RECORDS, indent=2),
    "excel": lambda: workbook(
        cover=[["Read me"]],
        data=[[], ["Run 7"], ["y", "logit 0", "logit 1", "logit 2"]]
        + [[float(label), *row] for label, row in enumerate(LOGITS)],
    ),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
@pytest.mark.parametrize("form", LOGIT_FILES)
def test_logits_read_alike_in_every_format(write, form, pack):
    file = read_predictions(write(pack(write(LOGIT_FILES[form]()).read_bytes())))
    assert list(file.y_true) == list(file.inputs) == ["0", "1", "2"]
    assert file.inputs.to_numpy().tolist() == LOGITS


def test_a_list_of_classes_names_the_columns_and_the_labels(write):
    file = read_predictions(write(npz(logits=LOGITS, labels=[0, 1, 2], classes=["2", "10", "1"])))
    assert list(file.y_true) == ["2", "10", "1"]
    assert file.inputs["1"].tolist() == [0.1, -3, 4]


def test_an_array_is_not_matched_to_named_classes_by_position(write):
    path = write(npz(logits=LOGITS, labels=["cat", "ant", "bee"]))
    with pytest.raises(InputError, match="CLASS=COLUMN"):
        read_predictions(path)
    file = read_predictions(path, scores="cat=logits_0,ant=logits_1,bee=logits_2")
    assert file.inputs["cat"].tolist() == [2, 0.5, -0.25]


def test_one_of_two_arrays_is_chosen_by_its_name(write):
    path = write(npz(logits=LOGITS, probs=np.eye(3), labels=[0, 1, 2]))
    assert read_predictions(path, scores="logits").inputs.to_numpy().tolist() == LOGITS


def test_pickled_arrays_are_never_loaded(write):
    with pytest.raises(InputError, match="pickle"):
        read_predictions(write(npz(logits=LOGITS, labels=np.array([0, 1, 2], dtype=object))))


def test_excel_keeps_labels_and_names_the_row_of_a_fault(write):
    rows = [[], ["y", "x"], ["NA", 1], ["001", 2], [1, 3], [1.0, 4]]
    assert list(read_features(write(workbook(data=rows))).y_true) == ["NA", "001", "1", "1"]
    with pytest.raises(InputError, match=r"data row 5 \(sheet row 7\)"):
        read_features(write(workbook(data=[*rows, [None, 5]])))


def test_a_vast_sheet_is_refused_before_it_is_loaded(write):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    with pytest.raises(InputError, match="over the limit"):
        read_table(write(saved(book.save)))


def test_a_far_cell_with_only_a_format_is_no_data(write):
    book = openpyxl.Workbook()
    for row in [["y", "p"], ["n", 0.1], ["p", 0.9]]:
        book.active.append(row)
    book.active["XFD1000000"].number_format = "0.00"
    assert read_table(write(saved(book.save))).sample == {"y": ["n", "p"], "p": ["0.1", "0.9"]}


def test_labels_that_could_be_classes_or_their_positions_are_never_guessed(write):
    def labels(values, classes):
        return read_table(write(npz(labels=values, classes=list(classes)))).sample["labels"]

    assert labels([1, 2, 3], "123") == labels([0, 1, 2], "123") == ["1", "2", "3"]
    assert labels([1, 2], "012") == ["1", "2"]
    with pytest.raises(InputError, match="or positions"):
        labels([1, 2], "123")


def test_a_folder_of_parts_is_one_table_in_order(tmp_path):
    for part, name in [(10, "y=b%20c/part.10"), (2, "y=b%20c/part.2"), (0, "y=a/part.0")]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(parquet(p=[part, part + 1]))
    (tmp_path / "_SUCCESS").touch()
    table = read_table(tmp_path)
    assert table.read("p").numbers("p").tolist() == [0, 1, 2, 3, 10, 11]
    assert list(table.read([], "y").texts["y"]) == ["a", "a", *["b c"] * 4]
    (tmp_path / "y=a/part.1").write_bytes(parquet(q=[1]))
    with pytest.raises(InputError, match="differ in their columns"):
        read_table(tmp_path)
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(InputError, match="deleted rows"):
        read_table(tmp_path)


def test_parquet_declares_its_categories_and_the_index_of_pandas(write):
    frame = pd.DataFrame({"ward": pd.Categorical([3, 5, 3]), "age": [3, 5, 4]}, index=[7, 2, 4])
    table = read_table(write(saved(frame.to_parquet)))
    assert (table.nominal, table.auxiliary) == ({"ward"}, {"column 3"})


NESTED = [
    {"out": [{"label": "b", "score": 0.9}, {"label": "a", "score": 0.1}], "one": ["x"], "n": [1]},
    {"out": [{"label": "a", "score": 0.6}, {"label": "b", "score": 0.4}], "one": None, "n": []},
]


def test_lists_of_objects_spread_alike_in_json_and_parquet(write):
    stored = saved(lambda stream: pq.write_table(pa.Table.from_pylist(NESTED), stream))
    for content in (stored, "\n".join(map(json.dumps, NESTED))):
        assert read_table(write(content)).sample == {
            "out_0_label": ["b", "a"],
            "out_0_score": ["0.9", "0.6"],
            "out_1_label": ["a", "b"],
            "out_1_score": ["0.1", "0.4"],
            "one": ["x", ""],
            "n": ["[1]", "[]"],
        }


def test_json_keys_that_spread_to_one_name_are_both_kept(write):
    table = read_table(write('{"p_a": 0.1, "p": {"a": 0.9}}'))
    assert list(table.sample.values()) == [["0.1"], ["0.9"]]
    with pytest.raises(InputError, match="more than one column"):
        table.check_distinct(["p_a"])


def test_one_json_line_with_two_lists_is_one_row(write):
    path = write('{"logits": [2, 1], "probs": [0.7, 0.3]}')
    assert read_table(path, expected=["probs_0", "probs_1"]).sample["probs_1"] == ["0.3"]
    assert read_table(path.rename(path.with_suffix(".jsonl"))).sample["probs_1"] == ["0.3"]


ARFF = """% A comment
@RELATION test
@attribute 'the size' REAL
@attribute code {3 5}
@attribute class {'it\\'s, so', no}
@DATA
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1.5, 3, 'it\\'s, so' % why\n?,5,no\n0,?,no",
        "{0 1.5, 2 'it\\'s, so'}\n{0 ?, 1 5, 2 no} % why\n{1 ?, 2 no}",
    ],
)
def test_arff_dense_and_sparse(write, rows):
    file = read_features(write(ARFF + rows))
    np.testing.assert_array_equal(file.inputs["the size"], [1.5, np.nan, 0])
    assert list(file.inputs["code"][:2]) == ["3", "5"]
    assert file.inputs["code"].isna().tolist() == [False, False, True]
    assert list(file.y_true) == ["it's, so", "no", "no"]


def test_keel_names_its_own_label(write):
    text = "@relation r / @attribute kind{a,b} / @attribute x real[0,1] / @outputs kind / @data"
    file = read_features(write(text + " / a, 0.5 / b, <null>"))
    assert list(file.y_true) == ["a", "b"]
    np.testing.assert_array_equal(file.inputs["x"], [0.5, np.nan])


def test_libsvm_fills_absent_features_with_zero(write):
    file = read_features(write("+1 1:0.5 3:-2 # note / -1 / -1 qid:4 2:1e-3"))
    assert file.inputs.to_numpy().tolist() == [[0.5, 0, -2], [0, 0, 0], [0, 0.001, 0]]
    assert list(file.y_true) == ["+1", "-1", "-1"]


def test_libsvm_features_are_numbered_as_in_training_or_refused(write):
    named, by_position = ["feature_0", "feature_1", "feature_2"], ["x0", "x1", "x2"]

    def first_row(text, expected):
        return "".join(
            cells[0] for cells in read_table(write(text), expected=expected).sample.values()
        )

    assert first_row("1 1:5 2:6", named) == "0561"
    assert first_row("1 0:4 1:5", by_position) == "4501"
    assert first_row("1 2:5 3:6", by_position) == "0561"
    for text, expected in [
        ("1 1:4 3:6", named),
        ("1 0:4 1:5", named[1:]),
        ("1 1:5 2:6", by_position),
    ]:
        with pytest.raises(InputError, match="from 0"):
            first_row(text, expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "1,3", "line 7.* 2 values.* 3 attributes"),
        (ARFF + "{7 1}", "line 7"),
        ("@relation r / @attribute x real", "no @data"),
        ("1 1:2 / 0 99999999999:1", "limit of 10,000 features"),
        ("1,2 1:2 / 0 1:1", "Multi-label"),
        ("1 1:2 1:3 / 0 1:1", "line 1"),
        ('{"y": 1, "x": 2} / {"y": 0, ', "line 2"),
        ('{"y": 1, "x": 2} / [1]', "line 2"),
        *((b'{"x": %s1%s}' % (b'{"k":' * n, b"}" * n), "nested") for n in (900, 9000)),
        (npz(X=LOGITS, y=[0, 1, 2])[:-30], "cut short"),
        (npz(X=LOGITS, y=np.array([97, 98, 1 << 30], np.uint32).view("U1")), "no character"),
        (workbook(), "no sheet with data"),
    ],
)
def test_a_broken_file_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_features(write(content))


@pytest.mark.parametrize(
    "text",
    [
        '{"y": ["n", "p", "n"], "p": [0.1, 0.9, 0.3]}',
        '```json / // scores / {"y": ["n", "p", "n"], /  "p": [0.1, 0.9, 0.3]} / ```',
        '{"y": {"4": "n", "1": "p", "2": "n"}, "p": {"1": 0.9, "2": 0.3, "4": 0.1}}',
    ],
)
def test_one_json_object_of_columns_is_a_table(write, text):
    file = read_predictions(write(text))
    assert (list(file.y_true), list(file.inputs["p"])) == (["n", "p", "n"], [0.1, 0.9, 0.3])


def test_a_tar_archive_is_not_taken_for_text(write):
    frame = pd.DataFrame({"y": [0, 1] * 400, "p": [0.1, 0.9] * 400})
    with pytest.raises(InputError, match="Unpack it"):
        read_table(write(saved(lambda stream: frame.to_csv(stream, compression="tar"))))


@pytest.mark.parametrize(
    "content",
    [
        npz(y=["a\ud800", "b"], p=np.eye(2), classes=np.array(["a\ud800", "b"], ">U2")),
        rb'{"y": ["a\ud800", "b"], "p_a\ud800": [1, 0], "p_b": [0, 1]}',
    ],
    ids=["npz", "json"],
)
def test_half_a_surrogate_pair_is_replaced_in_names_as_in_cells(write, content):
    file = read_predictions(write(content))
    assert list(file.y_true) == list(file.inputs.columns) == ["a?", "b"]
    assert list(read_features(write(content)).inputs.columns) == ["p_a?", "p_b"]
