import bz2
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rocfront import InputError
from rocfront.io.tables import Table, read_table

CLEAN = "y,a,b\nseñor,0.25,1\nNA,0.5,-2.5\n001,0.125,3e-05\n"


def zipped(text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", text)
    return stream.getvalue()


def around_lines(before, after, text=CLEAN):
    return "".join(f"{before}{line}{after}\n" for line in text.splitlines())


TWINS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": around_lines("  ", " ", CLEAN.replace(",", "   ")),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": around_lines('"', '"', CLEAN.replace(",", '","').replace(".", ",")),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Results, final\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "export details": "Model:,forest\nRows:,3\n\n" + CLEAN,
    "group names": ",scores,scores\n" + CLEAN,
    "units": CLEAN.replace("b\n", "b\n,(kg),(m)\n"),
    "comments": "# made by me\n" + CLEAN + "# done\n",
    "savetxt header": "# " + CLEAN,
    "empty rows": CLEAN.replace("\nNA", "\n\n,,\n  \nNA") + ",,\n\n",
    "repeated header": CLEAN.replace("\nNA", "\ny,a,b\nNA"),
    "trailing separator": around_lines("", ","),
    "trailing separator in rows": around_lines("", ",").replace("b,", "b"),
    "markdown": "```\n"
    + around_lines("|", "|").replace(",", "|").replace("b|\n", "b|\n|---|--:|--:|\n"),
    "r row names": '"y" "a" "b"\n"1" "señor" 0.25 1\n"2" "NA" 0.5 -2.5\n"3" "001" 0.125 3e-05\n',
    "pandas index": ",y,a,b\n0,señor,0.25,1\n1,NA,0.5,-2.5\n2,001,0.125,3e-05\n",
    "nul padding": CLEAN.replace("NA", "NA\0"),
    **{
        code: CLEAN.encode(code)
        for code in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
    },
    **{packer.__name__: packer.compress(CLEAN.encode()) for packer in [gzip, bz2, lzma]},
    "zip": zipped(CLEAN),
}


def contents(rows):
    return [text.strip() for text in rows.texts["y"]], *(rows.numbers(c).tolist() for c in "ab")


@pytest.mark.parametrize("form", TWINS)
def test_a_messy_file_reads_as_its_clean_twin(write, form):
    expected = (["señor", "NA", "001"], [0.25, 0.5, 0.125], [1, -2.5, 3e-05])
    table = read_table(write(TWINS[form]))
    assert contents(table.read("ab", "y")) == expected
    if bulk := table.read_in_bulk(["a", "b"], ["y"]):
        assert contents(bulk) == expected


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    table = read_table("-")
    assert (table.name, table.read("a").numbers("a")[0]) == ("standard input", 0.25)


@pytest.mark.parametrize(
    ("text", "columns", "count"),
    [
        ("y,1,10,2 / 1,.8,.1,.1 / 2,.1,.2,.7", ("y", "1", "10", "2"), 2),
        ("kind,0,1 / 0,.8,.2 / 1,.1,.9", ("kind", "0", "1"), 2),
        ("0,1,2 / .8,.1,.1 / .1,.2,.7", ("0", "1", "2"), 2),
        ("kind,3,7 / 3,.8,.2 / 7,.1,.9", ("kind", "3", "7"), 2),
        ("colour,size / red,big / red,small / blue,big", ("colour", "size"), 3),
        ("red,big / red,small / blue,big", ("column 1", "column 2"), 3),
        ("a,1,0 / b,.5,.5 / a,.2,.8", ("column 1", "column 2", "column 3"), 3),
        ("0,1 / 1,0.7 / 0,0.2 / 0,0.1", ("column 1", "column 2"), 4),
        ("?,?,x / 1,2,x / 3,4,z", ("column 1", "column 2", "column 3"), 3),
        ("p / 0.8 / 0.9", ("p",), 2),
        ("p / 0,8 / 0,9", ("p",), 2),
        ("my score / 0.8 / 0.9", ("my score",), 2),
        ("0.8 / 0.9", ("column 1",), 2),
        (",p / 0,0.8 / 1,0.9", ("column 1", "p"), 2),
        ('text,p / "a;b / c",0.8 / d;e,0.9', ("text", "p"), 2),
        ("a,A,a / 1,2,3", ("a", "A", "a (column 3)"), 1),
    ],
)
def test_names_are_told_from_data(write, text, columns, count):
    table = read_table(write(text))
    assert (table.columns, table.read([], table.columns).count) == (columns, count)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        ("y,a", "no data rows"),
        ("y,a,b / n,1,2 / n,1 / p,3,4 / p,3,4", "line 3.* 2 cells.* 3 columns"),
        ("y,a / n,1 / n,0,5 / p,3 / p,4", "line 3.* 3 cells.* 2 columns"),
        ("y,a / n,0,1 / n,0,5 / p,0,3", "line 2.* 3 cells.* 2 columns"),
        ('a,y / 1,n / 2,"n / 3,p / 4,"p / 5,p', "line 3: a quote"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (bytes(range(256)), "neither text nor"),
    ],
)
def test_a_broken_file_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_table(write(content)).read([])


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(path)


def test_a_gap_in_a_lone_column_is_a_missing_value(write):
    rows = read_table(write("p / 0.1 /  / 0.3 / ")).read("p")
    with pytest.raises(InputError, match=r"data row 2 \(line 3\).* is empty"):
        rows.frame({"p": "p"})


def test_a_comma_that_could_mark_thousands_is_refused(write):
    rows = read_table(write('y,a / n,"1,234" / p,"5,678"')).read("a")
    with pytest.raises(InputError, match="decimals or thousands"):
        rows.frame({"a": "a"})


def test_a_name_survives_a_file_joined_from_two_encodings(write):
    table = read_table(write("y,a\nseñor,1\n".encode() + "señor,2\n".encode("cp1252")))
    assert list(table.read([], "y").texts["y"]) == ["señor", "señor"]
    assert "Windows-1252" in table.notes[0]


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), (" ", ".")])
def test_whole_and_streamed_floats_are_rounded_correctly(write, separator, mark):
    rng = np.random.default_rng(0)
    cells = [
        repr(value) for value in (rng.random(3000) * 10.0 ** rng.integers(-300, 9, 3000)).tolist()
    ]
    # Halfway between two floats, and just past it.
    cells += ["9007199254740993.0", "9007199254740993.0000000001", "0.9999999999991", "4.9e-324"]
    lines = (f"001{separator}{cell.replace('.', mark)}" for cell in cells)
    table = read_table(write("\n".join([f"y{separator}p", *lines])))
    bulk = table.read_in_bulk(["p"], ["y"])
    streamed = np.concatenate([rows.numbers("p") for _, rows in table.stream(["p"])])
    assert bulk.numbers("p").tolist() == streamed.tolist() == [float(cell) for cell in cells]
    assert list(bulk.texts["y"].categories) == ["001"]


PIECES = [
    "",
    " ",
    ",",
    ",,",
    "\n",
    "\r",
    '"',
    '""',
    '"x,y"',
    "NA",
    "1",
    "1e5",
    "inf",
    "#",
    "```",
    "\t",
]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.integers(30, 90), st.sampled_from(PIECES), st.integers(0, 4)), max_size=3)
)
def test_pandas_is_believed_only_where_it_agrees_with_the_plain_reader(write, edits):
    text = "y,a,b\n" + "n,0.5,1.5\np,0.25,2\n" * 5
    for at, piece, cut in edits:
        text = text[:at] + piece + text[at + cut :]
    try:
        table = read_table(write(text.encode()))
        bulk = table.columns == ("y", "a", "b") and table.read_in_bulk(["a"], ["y"])
    except InputError:
        return
    if bulk:
        plain = Table._read(table, ["a"], ["y"])
        assert [t.strip() for t in bulk.texts["y"]] == [t.strip() for t in plain.texts["y"]]
        np.testing.assert_array_equal(bulk.numbers("a"), plain.numbers("a"))


@pytest.mark.parametrize("rows", [["n,1"], ["n,1,2,3"], ["n,1", "n,1,2,3"]])
def test_a_ragged_row_deep_in_a_long_file_is_found(write, rows):
    lines = ["y,a,b", *["n,1,2"] * 3000, *rows, *["p,3,4"] * 10]
    with pytest.raises(InputError, match="line 3002"):
        read_table(write("\n".join(lines))).read("a", "y")


def test_an_empty_first_cell_after_a_lone_carriage_return_shifts_nothing(write):
    table = read_table(write(b"\r".join([b"a,b,c", b",2,3", *[b"1,2,3"] * 3000])))
    assert set(table.read("abc").numbers("b")) == {2}


def test_a_row_that_starts_like_a_markdown_fence_is_kept(write):
    table = read_table(write("```csv / text,p / hi,.1 / ```code```,.2 / bye,.3 / ```"))
    assert table.read("p").numbers("p").tolist() == [0.1, 0.2, 0.3]


@pytest.mark.parametrize("space", ["\u00a0", "\x1f"])
def test_a_rare_kind_of_space_parts_cells_in_a_long_file_too(write, space):
    table = read_table(write("y a b" + " / n 1 2" * 3000 + f" / n{space}1 2"))
    assert set(table.read("ab").numbers("a")) == {1}


def test_too_many_cells_are_refused_before_any_row_is_parsed(write):
    row = ",".join("1" * 2000) + "\n"
    content = (row * 300 + "x\n" * 250_000).encode()
    with pytest.raises(InputError, match="limit of 500,000,000 cells"):
        read_table(write(content)).read([])
