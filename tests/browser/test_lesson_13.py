"""Lesson 13's widgets, in JupyterLab."""

import csv
import io

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import KERNEL, close_all, command, switch_to
from tests.browser.notebook import press, says
from tests.lessons.labs.awkward import NAMES

CHOOSER = "import lessons\nchooser = lessons.Chooser()\nchooser"
SAVE = "lessons.save_button(['row', chooser.table.target], [chooser.table.rows, chooser.table.y])"
PREDICT = "table = chooser.table\nlessons.Predictor(table, lessons.fit(table.X, table.y))"
# anywidget allows a script 2 s to load. After that, its widget hears nothing from the kernel.
AS_ON_A_SLOW_PHONE = """() => {
  window.usualTimeout = AbortSignal.timeout;
  AbortSignal.timeout = (ms) => usualTimeout.call(AbortSignal, ms === 2000 ? 0 : ms);
}"""
TREES = "height,kind,mass\n1,oak,3\n2,ash,4\n4,oak,9\n5,ash,12\n"


@pytest.fixture
def bench(notebook):
    notebook.run(CHOOSER)
    bench = notebook.page.locator(".bench").first
    says(bench, "explains")
    return bench


def upload(bench, name, content):
    with bench.page.expect_file_chooser() as dialog:
        press(bench, "Upload a file")
    buffer = content.encode() if isinstance(content, str) else content
    dialog.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": buffer})


def pick(bench, label, *positions):
    bench.get_by_label(label, exact=True).select_option(index=list(positions))


def chosen(notebook):
    """The chosen table, once it is known that the printed code gives the same one."""
    notebook.settle()
    parts = "[list({0}.features), {0}.X.tolist(), {0}.y.tolist()]"
    again = notebook.execute("exec(chooser.code)", parts.format("table"))
    assert again == notebook.execute("", parts.format("chooser.table"))
    return again


def test_an_uploaded_file_is_read_and_its_columns_are_chosen_from_lists(notebook, bench):
    upload(bench, "my trees.csv", TREES)
    says(bench, "height explains")
    expect(bench.get_by_label("or its path")).to_have_value("uploads/my trees.csv")
    assert chosen(notebook) == [["height"], [[1], [2], [4], [5]], [3, 4, 9, 12]]
    pick(bench, "features", 0, 1)
    expect(bench).to_contain_text("mass from height; kind")
    assert {row[1] for row in chosen(notebook)[1]} == {0, 1}
    pick(bench, "target", 0)
    says(bench, "variance of height")
    assert chosen(notebook)[2] == [1, 2, 4, 5]


def test_a_workbooks_sheet_is_chosen_from_a_list(notebook, bench):
    expect(bench.get_by_label("sheet")).to_be_hidden()
    book, file = openpyxl.Workbook(), io.BytesIO()
    for page, name in ((book.active, "girth"), (book.create_sheet("<b>$x$"), "age")):
        for row in ([name, "mass"], [1, 3], [2, len(name)]):
            page.append(row)
    book.save(file)
    upload(bench, "trees.xlsx", file.getvalue())
    says(bench, "girth explains")
    bench.get_by_label("sheet").select_option(label="<b>$x$")
    expect(bench).to_contain_text("mass from age")
    assert chosen(notebook) == [["age"], [[1], [2]], [3, 3]]


def test_an_ambiguous_column_in_a_typed_path_is_settled_from_the_list(notebook, bench):
    (notebook.server.root / "doubt.tsv").write_text("x\ty\n1\t1,250\n2\t2,500\n3\t4,125\n")
    bench.get_by_label("or its path").fill("doubt.tsv")
    bench.get_by_label("or its path").press("Enter")
    expect(bench.get_by_text("'y' is ambiguous")).to_be_visible()
    bench.get_by_label("numbers", exact=True).select_option(label="1,250 is 1.25")
    says(bench, "x explains")
    assert chosen(notebook)[2] == [1.25, 2.5, 4.125]
    (notebook.server.root / "doubt.tsv").write_text("x\ty\n1\t5\n2\t7\n")
    bench.get_by_label("or its path").press("Enter")
    expect(bench).to_contain_text("2 rows: y from x")
    expect(bench.get_by_label("numbers", exact=True)).to_have_count(0)


def test_a_second_files_predictions_are_downloaded_until_the_choices_change(notebook, bench):
    upload(bench, "line.csv", "x,y\n1,3\n2,5\n4,9\n")
    expect(bench).to_contain_text("y from x")
    notebook.page.evaluate(AS_ON_A_SLOW_PHONE)
    notebook.run(PREDICT, cell=1)
    predictor = notebook.page.locator(".bench").nth(1)
    expect(predictor).to_contain_text("Upload a file")
    notebook.page.evaluate("() => { AbortSignal.timeout = usualTimeout }")
    upload(predictor, "new.csv", "x\n3\n")
    with notebook.page.expect_download() as download:
        press(predictor, "Download")
    assert download.value.suggested_filename == "predictions-new.csv"
    _, (x, predicted) = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (x, float(predicted)) == ("3", pytest.approx(7))

    upload(bench, "trees.csv", TREES)
    expect(bench).to_contain_text("The cells below are out of date")
    press(predictor, "Download")
    expect(predictor).to_contain_text("have changed since")
    notebook.errors[:] = [error for error in notebook.errors if "Failed to initialize" not in error]


def test_a_pdf_and_a_file_past_the_limit_are_refused_and_one_at_the_limit_arrives(
    notebook, bench, tmp_path
):
    for size, said in ((10_000_001, "over the 10 MB"), (10_000_000, "It is not a table")):
        (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.7\n".ljust(size, b"\0"))
        bench.locator("[type=file]").set_input_files(tmp_path / "paper.pdf")
        expect(bench.get_by_text(said)).to_be_visible()
        expect(bench.locator(".lab")).to_have_count(0)
        expect(notebook.page.locator(".still-words")).to_be_hidden()
    assert (notebook.server.root / "uploads/paper.pdf").stat().st_size == 10_000_000
    upload(bench, "trees.csv", TREES)
    says(bench, "height explains")


def test_names_stay_text_and_saving_replaces_a_file_only_if_asked(notebook, bench):
    page, names = notebook.page, [*NAMES[:3], *NAMES[4:6], NAMES[3]]
    rows = "".join(f"{2 * i},{i % 2},{i % 3},{i % 4},{i % 5},{i * i}\n" for i in range(8))
    upload(bench, "$a$ <b>.csv", ",".join(names) + "\n" + rows)
    says(bench, f"{NAMES[0]} explains")
    for position in (1, 2):
        pick(bench, "feature", position)
        says(bench, f"{names[position]} explains")
        assert names[position] in bench.locator("svg text").all_text_contents()
    options = bench.get_by_label("target").locator("option").all_text_contents()
    assert [text.split() for text in options] == [name.split() for name in names]
    assert chosen(notebook)[0] == [name.strip() for name in names[:-1]]
    assert bench.evaluate("box => box.scrollWidth <= box.clientWidth + 4")

    notebook.run(f"print(chooser.code)\n{SAVE}\nlabs.learning_rate(data=chooser.table)", cell=1)
    saver, saved = page.locator(".bench").nth(1), notebook.server.root / "kept.csv"
    saved.write_text("precious")
    saver.get_by_label("file", exact=True).fill("kept.csv")
    press(saver, "Save")
    expect(saver).to_contain_text("kept.csv exists")
    assert saved.read_text() == "precious"
    saver.get_by_role("checkbox").check()
    press(saver, "Save")
    expect(saver).to_contain_text("Saved kept.csv")
    lines = saved.read_text(encoding="utf-8-sig").splitlines()
    assert next(csv.reader(lines)) == ["row", "'=SUM(A1)"]
    expect(page.locator(".jp-OutputArea pre").first).to_contain_text("'$x_1$', 'Price ($) / Cost")
    expect(page.locator(".jp-OutputArea :is(mjx-container, img[onerror], b:empty)")).to_have_count(
        0
    )


def test_running_the_cells_again_leaves_no_widgets_behind(notebook, bench):
    def count():
        notebook.run(CHOOSER)
        notebook.run(SAVE, cell=1)
        return notebook.execute(
            "from ipywidgets.widgets.widget import _instances", "len(_instances)"
        )

    upload(bench, "trees.csv", TREES)
    says(bench, "height explains")
    before = count()
    says(bench, "price")
    pick(bench, "features", 0)
    expect(bench).to_contain_text("price from sqft")
    notebook.settle()
    assert count() == before


def test_after_a_restart_words_replace_the_save_button_that_would_do_nothing(notebook, bench):
    page = notebook.page
    notebook.run(SAVE, cell=1)
    save = page.get_by_role("button", name="Save", exact=True)
    expect(save).to_be_visible()
    page.evaluate(f"() => {KERNEL}.restart()")
    expect(page.get_by_text("Run this cell for a button")).to_be_visible()
    expect(save).to_be_hidden()
    expect(bench.locator(".lab-notice")).to_contain_text("restarted")


def test_a_reopened_notebook_shows_words_and_a_picture_in_place_of_errors(notebook, bench):
    page = notebook.page
    notebook.run(SAVE, cell=1)
    notebook.run("lessons.Chooser('absent.csv')", cell=2)
    expect(page.locator(".bench:visible")).to_have_count(3)
    expect(page.locator(".widget-fallback:visible")).to_have_count(0)
    command(page, "docmanager:save")
    close_all(page)
    notebook.server.end_kernels()
    switch_to(page, notebook.name)
    expect(page.locator(".widget-fallback:visible")).to_have_count(2)
    expect(page.locator(".jp-OutputArea img")).to_be_visible()
    errors = page.get_by_text("model not found")
    expect(errors).to_have_count(3)
    expect(errors.filter(visible=True)).to_have_count(0)
    notebook.errors[:] = [error for error in notebook.errors if "model not found" not in error]
