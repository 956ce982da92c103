"""Lesson 13 in the browser, where files live in the browser's own storage."""

import csv
import io

import openpyxl
import pytest
import xlwt
from playwright.sync_api import expect

from tests.browser.jupyter import command
from tests.browser.lite.student import PATIENCE, Tab
from tests.browser.notebook import press

LINE = [["x", "y"], [1, 3], [2, 5], [4, 9], [5, 11], [7, 15], [8, 17], [9, 19], [11, 23]]  # 2x + 1


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    page = book.add_sheet("New")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            page.write(number, column, value)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def upload(bench, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    bench.locator("[type=file]").set_input_files(file)


def test_files_are_uploaded_and_predictions_downloaded(newcomer, site):
    tab = Tab(newcomer.new_page()).open(site, "13_your_own_data.ipynb")
    tab.wait_until_ready()
    chooser = tab.go_to("lessons.Chooser()").locator(".bench")
    expect(chooser).to_contain_text("932 rows", timeout=PATIENCE)

    upload(chooser, "maße.csv", "größe;y\n1;1.200\n2;7\n".encode("cp1252"))
    chooser.get_by_label("numbers", exact=True).select_option(label="1.200 is 1200")
    expect(chooser).to_contain_text("2 rows: y from größe")
    upload(chooser, "days.csv", b'day,y\n"Jan 5, 2024 6:00 PM",1\n"Jan 6, 2024 6:00 AM",2\n')
    expect(chooser).to_contain_text("days since 5 January 2024, 18:00")
    upload(chooser, "line.xlsx", xlsx(LINE))
    expect(chooser).to_contain_text("8 rows: y from x")
    tab.go_to("table = chooser.table")
    command(tab.page, "notebook:run-all-below")

    predictor = tab.go_to("lessons.Predictor(").locator(".bench")
    expect(predictor).to_contain_text("No row of line.xlsx waits")
    upload(predictor, "new.xls", xls([["x"], [3]]))
    with tab.page.expect_download() as download:
        press(predictor, "Download")
    _, (_, predicted) = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert float(predicted) == pytest.approx(7)
    press(predictor, "Save")
    expect(predictor).to_contain_text("Saved predictions-new.csv")
    assert not tab.errors
