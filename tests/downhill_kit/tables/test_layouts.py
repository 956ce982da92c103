"""The same table, saved in the ways that people and programs save it."""

import json
import zipfile

import numpy as np
import pytest

from lessons.data import load_table, read_sheet
from tests import ROOT
from tests.downhill_kit.tables.refusals import outcomes

REFERENCE = ROOT.parent / "shared" / "reference" / "tables"
BODY = "2104,399.5\n1600,329.25\n950,-12\n"
PLAIN = "area,price\n" + BODY
SPACED = PLAIN.replace(",", "   ")
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


def assert_is_the_table(table):
    assert table.X.tolist() == [[2104], [1600], [950]]
    assert table.y.tolist() == [399.5, 329.25, -12]


NAMED = {
    "commas": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "semicolons and decimal commas": EUROPEAN,
    "aligned": SPACED,
    "aligned with decimal commas": SPACED.replace(".", ","),
    "aligned with spaced words": "big town  area  price\nSt Ives  2104  399.5\nYork  1600  329.25\n"
    "Bath  950  -12",
    "aligned under a numbered title": "Table 1\n" + SPACED,
    "savetxt": "# area price\n2104 399.5\n# 7 8\n1600 329.25\n950 -12\n",
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "title": "House prices\n\n" + PLAIN,
    "title with a comma": "House prices, Leeds\n" + PLAIN,
    "title with a year": "House prices,2024\n" + PLAIN,
    "padded title": "House prices;\n;\n" + EUROPEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "units": "area,price\nm²,$\n" + BODY,
    "units with a dash": "area,price\n-,$\n" + BODY,
    "units in words": "area,price\nsquare feet,dollars\n" + BODY,
    "unknown units": "area,price\nroods,groats\n" + BODY,
    "numbered columns": "area,price\n(1),(2)\n" + BODY,
    "long preamble": "# a remark, with a comma\n" * 300 + SPACED,
    "preamble of facts": "Latitude,51.5\nHeight,20\n\n" + PLAIN,
    "markdown": "| area | price |\n|---|--:|\n"
    + "".join(f"|{line}|\n" for line in BODY.replace(",", "|").split()),
    "flag letters": PLAIN.replace(",", "\t").replace("399.5", "399.5 p").replace("-12", "-12 e"),
    "very long cell": "note,area,price\n"
    + "".join(f"{'x' * 140_000},{line}\n" for line in BODY.split()),
    "header repeated": PLAIN.replace("950", "area,price\n950"),
    "footer": PLAIN + "\nSource: a survey\n",
    "long footer": PLAIN + "Source: one, two, three\n",
    "empty rows and columns": ",,,\n,area,,price\n,2104,,399.5\n\n,1600,,329.25\n,950,,-12\n,,,",
    "trailing separators": "area,price\n" + BODY.replace("\n", ",\n"),
    "row names": '"","area","price"\n"1",2104,399.5\n"2",1600,329.25\n"3",950,-12\n',
    "untitled row names": '"area" "price"\n"1" 2104 399.5\n"2" 1600 329.25\n"3" 950 -12\n',
    "case and spaces": " AREA , Price\u00a0\n" + BODY,
    "cell of two lines": 'note,area,price\n"a\nb",2104,399.5\nc;d,1600,329.25\n,950,-12\n',
    "tabs and addresses": "at\tarea\tprice\nFlat 1\t2104\t399.5\nFlat 2\t1600\t329.25\n"
    "Flat 3\t950\t-12",
}


@pytest.mark.parametrize("form", NAMED)
def test_every_layout_gives_the_same_numbers(write, form):
    assert_is_the_table(load_table(write(NAMED[form]), "price", "area"))


@pytest.mark.parametrize("title", ["", "House prices in Leeds this year\n"])
@pytest.mark.parametrize("text", [PLAIN, EUROPEAN, SPACED, SPACED.replace(".", ",")])
def test_a_file_with_no_header_keeps_its_first_row(write, title, text):
    assert_is_the_table(load_table(write(title + text.split("\n", 1)[1]), 1, 0))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Größe m² €", code) for code in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")]
    + [(name, code) for name in ("£", "T °C", "ÅÄÖ", "× ÷ ± § ¶") for code in ("utf-8", "cp1252")]
    + [(name, "utf-8") for name in ("âge 👩‍🔬 ✅", "Ã©x", "面積", "x\u200b")],
)
def test_names_survive_their_encoding(write, name, encoding):
    table = load_table(write(PLAIN.replace("area", name), encoding))
    assert table.features == (name,)
    assert_is_the_table(table)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_that_comes_only_after_many_rows_survives(write, encoding):
    path = write("town,y\n" + f"{'Bath' * 100},1\n" * 800 + "Zürich,2\n", encoding)
    assert load_table(path, "y", "town").features == ("town = Zürich",)


def test_other_code_pages_are_read_when_named(write):
    path = write(PLAIN.replace("area", "Площадь"), "cp1251")
    assert_is_the_table(load_table(path, "price", "Площадь", encoding="cp1251"))
    for wrong in ("utf-8", "no such thing"):
        with pytest.raises(ValueError, match="encoding"):
            load_table(path, encoding=wrong)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2019,2020\nA,1,2\nB,3,4\n", ("land", "2019", "2020")),
        ("area,2020\n1,2\n3,4\n", ("area", "2020")),
        ("land,1990,2000,2015\nA,1950,2060,2\nB,3,4,4\n", ("land", "1990", "2000", "2015")),
        (",People,People\nland,2019,2020\nA,1,2\nB,3,4\n", ("land", "2019", "2020")),
        ("land,1/22/20,1/23/20\nA,1,2\nB,3,4\n", ("land", "1/22/20", "1/23/20")),
        ("site,10 m,20 m\nA,1,2\nB,3,4\n", ("site", "10 m", "20 m")),
        ("height,weight\nfloat,float\n1,2\n3,4\n", ("height", "weight")),
        ("Sales in 2024\nid 2019 2020 2021\n1 8 5 2\n2 7 9 4\n", ("id", "2019", "2020", "2021")),
        ("height,weight\ninches,pounds\n1,2\n3,4\n", ("height", "weight")),
        ("name,a,b\n,(1),(2)\nA,1,2\nB,3,4\n", ("name", "a", "b")),
        (",0,1\n0,1,2\n1,3,4\n", ("column 0", "0", "1")),
    ],
)
def test_numbers_that_name_columns_are_not_data(write, text, names):
    sheet = read_sheet(write(text))
    assert sheet.names == names
    assert sheet.table().y.tolist() == [2, 4]


def test_header_argument_says_which_row_holds_the_names(write):
    table = load_table(write("10,20\n" + BODY), "20", "10", header=1)
    assert_is_the_table(table)
    assert len(load_table(write("2019,2020\n1,2\n"), header=0).y) == 2


@pytest.mark.parametrize("top", ["dose,0.5,2", "10,20,30", "about 6,17,3", "2010,1990,1985"])
def test_a_first_row_that_could_be_names_or_data_is_refused_until_settled(write, top):
    label = "A" if top.startswith("dose") else "5"
    path = write(f"{top}\n{label},9,2\n{label},8,4\n")
    tables = outcomes(path, "header", target=2, features=1)
    assert tables[1].rows.tolist() == [2, 3]
    assert tables[0].rows.tolist() == [1, 2, 3]


def test_bounds_in_the_first_row_of_data_do_not_displace_the_names(write):
    path = write("a,b,c\n<0.1,<0.1,3\n1,2,4\n2,3,6\n")
    with pytest.raises(ValueError, match=r"'a'.*row 2.*<0\.1"):
        load_table(path, "c", "a")
    assert load_table(path, "c", "a", missing="<0.1").y.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("rows", "between"),
    [(1500, "\nYearly\nx,y"), (3, "\nx,y"), (3, "\nYearly"), (3, "u,v"), (3, "Yearly\nx,y")],
)
def test_a_second_table_is_refused_with_the_row_where_it_begins(write, rows, between):
    path = write("x,y\n" + "1,2\n" * rows + between + "\n8,40\n9,50\n")
    begins = rows + 2 + between.count("\n", 0, 1)
    with pytest.raises(ValueError, match=f"second table may begin at row {begins},"):
        load_table(path)
    first, both = outcomes(path, "last_row").values()
    assert first.y.tolist() == [2] * rows
    assert both.y.tolist() == [2] * rows + [40, 50]


def test_a_second_table_under_other_years_is_refused_and_can_be_read_alone(write):
    path = write("land,2001,2002\nA,1,2\nB,3,4\n\nland,2011,2012\nA,5,6\nB,7,8\n")
    assert outcomes(path, "last_row")[3].y.tolist() == [2, 4]
    assert load_table(path, "2012", "2011", header=5).y.tolist() == [6, 8]


def test_decimal_commas_with_no_quotes_are_refused(write):
    with pytest.raises(ValueError, match="4 cells under 2 names"):
        load_table(write("x,y\n1,5,2,5\n2,5,3,5\n3,5,4,7\n"))


def test_a_quoted_cell_may_span_any_number_of_lines(write):
    lines = "a, b\n" * 120_000
    table = load_table(write("x,y,note\n" + "1,2,\n" * 300 + f'3,4,"{lines}"\n5,6,'))
    assert table.y.tolist() == [2] * 300 + [4, 6]


def test_rows_are_numbered_as_in_the_file(write):
    table = load_table(write("sep=,\nTitle\n\nx,y\n1,2\n\n3,NA\n5,6\n"))
    assert table.rows.tolist() == [5, 8]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n3,4,500\n5,6\n7,8\n",
        "x,y,\n1,2,\n3,4,500,\n5,6,\n",
        "x,y\n\n1,399,900\n2,329,900\n",
        "x y z\n1 2 3\n4   6\n7 8 9\n",
        'x,y\n1,2\n"3,4\n5,6\n7,8\n',
    ],
)
def test_a_row_whose_numbers_would_change_column_is_refused(write, text):
    with pytest.raises(ValueError, match="Row 3 has"):
        load_table(write(text))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b",,\n,,\n", "rows of numbers"),
        (b"x,y\n", "rows of numbers"),
        (b"x\n1\n2\n", "two columns"),
        (b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a table"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "not a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0", "damaged"),
        (b"{\\rtf1\\ansi\nx,y\\\n1,2\\\n3,4}", "not a table"),
        (b"PK\3\4 cut short", "not a table"),
        pytest.param(b"1,2\n" * 300 + b"3\0,4\n", "not a table", id="late NUL"),
        pytest.param(b"1," * 1000 + b"1\n", "1,000 columns", id="wide"),
        pytest.param(b"1," * 100_000, "1,000 columns", id="one long line"),
    ],
)
def test_what_is_not_a_table_is_refused_plainly(write, content, message):
    with pytest.raises(ValueError, match=rf"data\.csv.*{message}"):
        load_table(write(content))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match="Check the path"):
            load_table(path)


def test_more_than_200_mb_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(ValueError, match="200 MB"):
        load_table(tmp_path / "big.csv")


def test_1000_columns_are_within_the_limit(write):
    assert load_table(write(("1," * 999 + "2\n") * 2)).X.shape == (2, 999)


@pytest.mark.skipif(not REFERENCE.exists(), reason="the published tables are not at hand")
def test_published_tables_give_their_known_fits():
    cases = json.loads((REFERENCE / "expected.json").read_text())
    assert cases
    for case in cases:
        table = load_table(REFERENCE / case["file"], case["target"], case["features"])
        theta = np.linalg.lstsq(np.c_[np.ones(len(table.y)), table.X], table.y)[0]
        assert len(table.y) == case["complete_rows"], case["file"]
        assert theta == pytest.approx([case["intercept"], *case["coefficients"]], rel=1e-7)


def test_short_rows_are_pointed_out_and_sparse_ones_counted(write):
    table = load_table(write("town,x,y,z\nBath,,,\nYork,1,2\nHull,3,4,5\n"), "y", "x")
    assert table.y.tolist() == [2, 4]
    assert "Too few cells in row 3" in repr(table)
    assert "Left out 1 of 3 rows" in repr(table)


def test_a_zip_file_that_is_no_workbook_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as packed:
        packed.writestr("content.xml", "<document/>")
    with pytest.raises(ValueError, match="not a table"):
        load_table(tmp_path / "data.ods")


def test_a_stacked_heading_gives_the_names_from_the_row_that_has_them(write):
    text = (
        "Downloaded at: 2024/03/05 09:00:00\n\n,Northfield,Northfield,Northfield,Northfield\n"
        "date,sunshine (h),sunshine (h),mean temp (C),mean temp (C)\n,,,,\n,,quality,,quality\n"
        "2024/1/1,3.5,8,4.1,8\n2024/1/2,0.4,8,6.3,8\n2024/1/3,7.2,5,2.8,8\n"
    )
    sheet = read_sheet(write(text))
    assert sheet.names[:3] == ("date", "sunshine (h)", "sunshine (h) quality")
    table = sheet.table("mean temp (C)", "sunshine (h)")
    assert (table.X.tolist(), table.y.tolist()) == ([[3.5], [0.4], [7.2]], [4.1, 6.3, 2.8])
