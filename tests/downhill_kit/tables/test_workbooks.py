"""Workbooks, new and old."""

import re
import zipfile
from datetime import date

import openpyxl
import pytest
import xlwt

from downhill_kit.tables import opening
from lessons.data import load_table

ROWS = [["x", "y"], [1, 2], [3, 4]]


def rewrite(path, part, change):
    """Change one part of an xlsx file, to be as some other program would write it."""
    with zipfile.ZipFile(path) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    parts[part] = change(parts[part])
    with zipfile.ZipFile(path, "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, content)


def test_a_workbook_is_read_from_its_first_sheet_with_a_table(workbook):
    rows = [["Prices"], [], [None, "area", "price"], [None, 2104, 399.5], [None, "1600", 329.25]]
    path = workbook(About=[["Read me"]], Sales=[*rows, [None, 950, -12]], Old=[[1, 2], [3, 4]])
    table = load_table(path)
    assert table.X.tolist() == [[2104], [1600], [950]]
    assert table.y.tolist() == [399.5, 329.25, -12]
    assert table.rows.tolist() == [4, 5, 6]
    assert "'Sales'" in repr(table)
    assert load_table(path, sheet="Old").y.tolist() == [2, 4]
    with pytest.raises(ValueError, match=r"no sheet 'New'.*Sales"):
        load_table(path, sheet="New")


def test_a_stored_number_in_a_workbook_is_never_ambiguous(workbook):
    path = workbook(Data=[["x", "y"], [1.234, "1,5"], [2.345, "2,500"], [3.456, "#DIV/0!"]])
    table = load_table(path, decimal=",")
    assert (table.X.tolist(), table.y.tolist()) == ([[1.234], [2.345]], [1.5, 2.5])


def test_an_xls_file_gives_its_numbers_dates_and_gaps(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("About").write(0, 0, "Read me")
    page = book.add_sheet("Sales")
    rows = [["id", "day", "y"], [1, date(2024, 2, 28), 1.234], [2, date(2024, 3, 1), 5], [3, "", 6]]
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            style = xlwt.easyxf(num_format_str="DD/MM/YY" if column == 1 else "General")
            page.write(number, column, value, style)
    book.save(tmp_path / "old.xls")
    table = load_table(tmp_path / "old.xls")
    assert table.X.tolist() == [[0], [2]]
    assert table.y.tolist() == [1.234, 5]


def test_a_workbook_that_the_library_rejects_gets_true_advice(workbook):
    path = workbook(Data=ROWS)
    rewrite(path, "xl/styles.xml", lambda xml: re.sub(rb"<fill>.*?</fill>", b"<fill/>", xml))
    with pytest.raises(ValueError, match="save it again"):
        load_table(path)


def test_empty_cells_that_are_only_formatted_are_no_part_of_the_table(workbook):
    path = workbook(Data=ROWS)
    empty = b"".join(b'<row r="%d"><c r="XFD%d" s="0"/></row>' % (n, n) for n in range(4, 9))
    ending = empty + b"</sheetData>"
    rewrite(path, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", ending))
    assert load_table(path).y.tolist() == [2, 4]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    ],
    ids=["rows with no numbers", "tags with a prefix"],
)
def test_a_sheet_is_read_whole_however_its_xml_is_written(workbook, change):
    path = workbook(Data=ROWS)
    rewrite(path, "xl/worksheets/sheet1.xml", change)
    assert load_table(path).y.tolist() == [2, 4]


def test_data_far_below_empty_rows_is_still_read(workbook):
    path = workbook(Data=ROWS)
    book = openpyxl.load_workbook(path)
    book["Data"]["A30000"] = 5
    book["Data"]["B30000"] = 6
    book.save(path)
    assert load_table(path).y.tolist() == [2, 4, 6]


def test_formulas_that_were_never_calculated_are_named_only_if_they_are_used(workbook):
    path = workbook(Data=[["x", "z", "y"], [1, 5, "=A2*2"], [3, 7, "=A3*2"]])
    with pytest.raises(ValueError, match="'y' has formulas with no saved value in rows 2, 3"):
        load_table(path)
    assert load_table(path, "z", "x").y.tolist() == [5, 7]


def test_a_small_workbook_that_holds_more_than_the_limit_is_refused(workbook, monkeypatch):
    monkeypatch.setattr(opening, "MAX_BYTES", 30_000)
    packed = workbook(Data=[["x" * 31_000, 1]])
    shared = packed.with_suffix(".xls")  # It stores its one text once, and uses it in every row.
    book = xlwt.Workbook()
    page = book.add_sheet("Notes")
    for row in range(100):
        page.write(row, 0, "x" * 1000)
    book.save(shared)
    for path in (packed, shared):
        assert path.stat().st_size < 30_000
        with pytest.raises(ValueError, match="Save fewer rows"):
            load_table(path)
