import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rocfront import InputError
from rocfront.io.tables import read_table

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
    "tabs and a comment": CLEAN.replace(",", "\t").replace("\nNA", "\n# two words\nNA"),
    "savetxt header": "# " + CLEAN,
    "empty rows": CLEAN.replace("\nNA", "\n\n,,\n  \nNA") + ",,\n\n",
    "repeated header": CLEAN.replace("\nNA", "\ny,a,b\nNA"),
    "trailing separator": around_lines("", ","),
    "trailing separator in rows": around_lines("", ",").replace("b,", "b"),
    "trailing separators in one row": CLEAN.replace("-2.5", "-2.5,, "),
    "spaces before quotes": around_lines('"', '"', CLEAN.replace(",", '" , "')),
    "no last line end": CLEAN.strip().encode(),
    "a late accent": ("# " + "x" * 300_000 + "\n" + CLEAN).encode("cp1252"),
    "orange": CLEAN.replace("b\n", "b\nNA 001,continuous,continuous\nclass,,meta\n"),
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
        (bytes(range(256)), "neither text"),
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


def test_a_file_joined_from_two_encodings_is_refused(write):
    content = ("y,a\n" + "señor,1\n" * 30_000).encode() + "señor,2\n".encode("cp1252")
    with pytest.raises(InputError, match="one encoding"):
        read_table(write(content)).read([], "y")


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
    bulk = table.read(["p"], ["y"])
    streamed = np.concatenate([rows.numbers("p") for _, rows in table.stream(["p"])])
    assert bulk.numbers("p").tolist() == streamed.tolist() == [float(cell) for cell in cells]
    assert list(bulk.texts["y"].categories) == ["001"]


TEXTS = st.lists(st.text('ab ,;\t"\r\n\\#', max_size=8), min_size=3, max_size=30)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXTS, st.sampled_from(",\t"), st.sampled_from([64, 1 << 22]))
def test_what_a_csv_writer_wrote_reads_back(write, monkeypatch, texts, separator, piece):
    monkeypatch.setattr("rocfront.io.tables.delimited._PIECE", piece)
    monkeypatch.setattr("rocfront.io.tables.delimited._BLOCK_PER_COLUMN", 0)
    stream, lines = io.StringIO(newline=""), []
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(["id", "text", "p"])
    for number, text in enumerate(texts):
        lines.append(len(stream.getvalue().splitlines()) + 1)
        writer.writerow([number, text, 0.5])
    table = read_table(write(stream.getvalue().encode()))
    assert list(table.read([], ["text"]).texts["text"]) == texts
    assert table.place(len(texts) - 1).endswith(f"(line {lines[-1]})")


STRAYS = ['"Great phone', "ok", 'screen is 6"', '"Wow" he said', '"never closed', "end"]


@pytest.mark.parametrize("above", [0, 3000])
@pytest.mark.parametrize("row", ["7\t{}\t.8", "{}\t.8\tn", "n\t.8\t{}"])
def test_stray_quotes_among_tabs_are_text(write, above, row):
    texts = ["fine"] * above + STRAYS
    header = row.format("text").replace("7", "id").replace(".8", "p").replace("n", "y")
    table = read_table(write("\n".join([header, *map(row.format, texts)])))
    assert list(table.read([], ["text"]).texts["text"]) == texts


def test_stray_quotes_that_would_swallow_rows_among_commas_are_refused(write):
    path = write("text,p / fine,.1 / " + " / ".join(f"{text},.8" for text in STRAYS[:4]))
    with pytest.raises(InputError, match=r"line 3: a quote .* before line 5"):
        read_table(path).read("p")


def test_quotes_escaped_with_a_backslash_shift_no_cell(write):
    table = read_table(write(r'text,p / "say \"a, b\", twice",.1 / "Wow" he said,.2'))
    assert table.read("p").numbers("p").tolist() == [0.1, 0.2]


def test_aligned_columns_may_have_gaps(write):
    table = read_table(
        write(
            "=== Predictions on test data ===\n\n"
            "inst#  actual predicted error prediction\n"
            "    1   2:yes     2:yes       0.623 \n"
            "    2    1:no     2:yes   +   0.999 \n"
            "   10    1:no      1:no       1 \n"
        )
    )
    assert table.columns == ("inst#", "actual", "predicted", "error", "prediction")
    assert table.sample["error"] == ["", "+", ""]
    assert table.sample["prediction"] == ["0.623", "0.999", "1"]


def test_orange_declares_the_roles_of_its_columns(write):
    table = read_table(
        write("kind\tward\tx\tid / a b\td\tc\ts / class\t\t\tmeta / a\t1\t.5\tu / b\t2\t.7\tv")
    )
    assert (table.label, table.nominal, table.auxiliary) == ("kind", {"kind", "ward"}, {"id"})
    assert table.sample["kind"] == ["a", "b"]


def test_true_and_false_among_numbers_are_no_numbers(write):
    rows = read_table(write("y,p" + " / n,.5" * 3000 + " / p,True" * 150_000)).read("p")
    assert np.isinf(rows.numbers("p")[3000:]).all()


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1)])
def test_a_line_over_the_limit_is_refused(write, pack):
    with pytest.raises(InputError, match=r"line 3: .* limit of 10 MB"):
        read_table(write(pack(b"y,p\nn,.5\n" + b"x" * 10_000_001)))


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
