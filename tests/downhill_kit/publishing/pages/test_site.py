"""What the web pages say, what they carry, and what building them may overwrite."""

import re
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import nbformat
import pytest
from hypothesis import settings
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from downhill_kit.publishing.edition.lesson import read_lessons
from downhill_kit.publishing.lite.libraries import imported_modules
from downhill_kit.publishing.pages import formulas
from downhill_kit.publishing.pages.named import numbers_in
from downhill_kit.publishing.pages.prose import markdown
from downhill_kit.publishing.pages.site import MARK, Course, build
from lessons.cli import NOTEBOOKS

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=50)
COURSE = Course("Tea & <i>cake</i>", "All about it.")
CONTENTS = "| Lesson | Question | Minutes |\n|--|--|--|\n| [One](01_one.ipynb) | Why one? | 25 |"
PLOT = "from matplotlib import pyplot\npyplot.plot([1, 2]);"


def write_notebook(path, *cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Three small notebooks, built into a folder that has a stale page and someone else's file."""
    folder = tmp_path_factory.mktemp("course")
    write_notebook(folder / "in" / "00_hello.ipynb", new_markdown_cell(f"# 00. Hi\n\n{CONTENTS}"))
    write_notebook(
        folder / "in" / "01_one.ipynb",
        new_markdown_cell("# 01. One & all\n\nWell?\n\nNext: [Primer](primer.ipynb)"),
        new_code_cell("open('litter.txt', 'w').close(); print('<b>', 6 * 7)"),
        new_code_cell(r"print('in \x1b[1mbold\x1b[0m type')"),
        new_markdown_cell("1. Look.\n2. Edit the cell. <!-- notebook -->\n3. Rest.", id="steps"),
        new_code_cell("print('only', 'mine')", metadata={"tags": ["needs-notebook"]}),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
    )
    primer = [new_markdown_cell("# A primer\n\nWhat is an array?"), new_code_cell(PLOT)]
    write_notebook(folder / "in" / "primer.ipynb", *primer)
    (folder / "out").mkdir()
    (folder / "out" / "01_one.html").write_text(f"{MARK} stale")
    (folder / "out" / "mine.html").write_text("mine")
    build(folder / "in", folder / "out", COURSE, notebook_address=lambda name: f"run?path={name}")
    return folder


def page(built, name):
    return (built / "out" / f"{name}.html").read_text("utf-8").partition("<body>")[2]


def test_a_build_replaces_its_own_pages_and_nothing_else(built):
    assert "stale" not in page(built, "01_one")
    assert (built / "out" / "mine.html").read_text() == "mine"
    others = {path.name for path in built.rglob("*.*") if path.suffix != ".ipynb"}
    assert others == {"index.html", "00_hello.html", "01_one.html", "primer.html", "mine.html"}


def test_titles_and_printed_text_stay_text(built):
    assert "&lt;b&gt; 42" in page(built, "01_one")
    assert "<h1>One &amp; all</h1>" in page(built, "01_one")
    assert "<h1>Tea &amp; &lt;i&gt;cake&lt;/i&gt;</h1>" in page(built, "index")


def test_a_terminals_codes_for_colour_are_not_shown(built):
    assert "<pre>in bold type</pre>" in page(built, "01_one")


def test_a_marked_step_and_no_other_links_to_its_cell_in_the_notebook(built):
    steps = re.findall("<li>(.*?)</li>", page(built, "01_one"), re.DOTALL)
    assert ["needs the notebook" in step for step in steps] == [False, True, False]
    assert 'href="run?path=01_one.ipynb#cell-id=steps"' in steps[1]


def test_a_tagged_cell_shows_no_output_and_an_intended_error_is_shown(built):
    assert "only mine" not in page(built, "01_one")
    assert "ZeroDivisionError: division by zero" in page(built, "01_one")


def test_a_page_links_to_its_neighbours(built):
    links = re.findall(r'rel="(prev|next)" href="(.*?)"', page(built, "01_one"))
    assert links == [("prev", "00_hello.html"), ("next", "primer.html")]
    assert 'rel="prev"' not in page(built, "00_hello")
    assert 'rel="next"' not in page(built, "primer")


def test_the_front_page_gives_each_lessons_question_minutes_and_picture(built):
    one, primer = re.findall("<li>(.*?)</li>", page(built, "index"), re.DOTALL)
    assert "Why one?" in one
    assert "25 minutes" in one
    assert "What is an array?" in primer
    assert 'src="data:image/png;base64,' in primer


def test_a_lesson_may_open_with_an_attached_picture(tmp_path):
    logo = {"logo.png": {"image/png": "iVBORw0KGgo="}}
    opening = new_markdown_cell("# One\n\n![Logo](attachment:logo.png)\n\nWhy?", attachments=logo)
    write_notebook(tmp_path / "00_hello.ipynb", new_markdown_cell("# Hello"))
    write_notebook(tmp_path / "01_one.ipynb", opening)
    build(tmp_path, tmp_path / "out", COURSE)
    assert 'src="data:image/png;base64,iVBORw0KGgo="' in page(tmp_path, "01_one")
    assert "Why?" in page(tmp_path, "index")


def test_every_lesson_of_the_course_has_a_short_question_and_its_minutes():
    for lesson in read_lessons(NOTEBOOKS)[1:]:
        assert lesson.question.count("?") == 1, lesson.file
        assert lesson.minutes, lesson.file


@pytest.mark.parametrize("name", ["index.html", "01_one.html"])
def test_a_page_of_someone_elses_stops_the_build_before_it_writes(built, tmp_path, name):
    (tmp_path / name).write_bytes(b"caf\xe9")
    with pytest.raises(FileExistsError, match=name):
        build(built / "in", tmp_path, COURSE)
    assert [path.read_bytes() for path in tmp_path.glob("*.html")] == [b"caf\xe9"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (new_code_cell("1 / 0"), "ZeroDivisionError"),
        (new_code_cell("import os; os._exit(1)"), "Python"),
        (new_markdown_cell("$$x^$$"), "x^"),
        (new_markdown_cell(r"So $\left( x$."), r"\left( x"),
        (new_markdown_cell(r"$$\frac{1}$$"), r"\frac{1}"),
        (new_markdown_cell("![A map](attachment:gone.png)"), "gone.png"),
    ],
)
def test_a_notebook_that_fails_is_named_with_its_error(tmp_path, cell, cause):
    write_notebook(tmp_path / "broken.ipynb", cell)
    with pytest.raises(ValueError, match=rf"broken\.ipynb.*{re.escape(cause)}"):
        build(tmp_path, tmp_path / "out", COURSE)


@pytest.mark.parametrize("content", [b"", b"<<<<<<< HEAD\n{}", b"{}", b"[]", b"\0\5\xff"])
def test_a_file_that_is_no_notebook_is_named_by_both_builds(tmp_path, content):
    (tmp_path / "broken.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match=r"broken\.ipynb cannot be read"):
        build(tmp_path, tmp_path / "out", COURSE)
    with pytest.raises(ValueError, match=r"broken\.ipynb cannot be read"):
        imported_modules(tmp_path / "broken.ipynb")


def test_a_notebook_whose_page_would_be_the_front_page_is_refused(tmp_path):
    write_notebook(tmp_path / "index.ipynb", new_markdown_cell("# Welcome"))
    with pytest.raises(ValueError, match=r"index\.ipynb.*front page"):
        build(tmp_path, tmp_path / "out", COURSE)


def test_only_links_to_other_lessons_are_changed():
    html = markdown("[a](02_b.ipynb#c) [d](https://example.org/e.ipynb) `f.ipynb`")
    assert re.findall('href="(.*?)"', html) == ["02_b.html#c", "https://example.org/e.ipynb"]
    assert "<code>f.ipynb</code>" in html


def test_links_reach_a_page_whatever_its_notebook_is_called(tmp_path):
    links = "[a](./1.5_half.ipynb) [b](<größe 2.ipynb>) [c](Week%20%231.ipynb#top)"
    for name in ["1.5_half", "größe 2", "Week #1"]:
        write_notebook(tmp_path / f"{name}.ipynb", new_markdown_cell(links))
    build(tmp_path, tmp_path / "out", COURSE)
    names = {"index", "1.5_half", "größe 2", "Week #1"}
    for name in names:
        addresses = re.findall('href="(.*?)"', page(tmp_path, name))
        reached = {unquote(urlsplit(address).path).removeprefix("./") for address in addresses}
        assert reached | {"index.html"} == {f"{each}.html" for each in names}


def test_a_formula_breaks_only_outside_brackets():
    pieces = [r"J ", r"= \sum_{i=1}^m \left[a = b\right] ", r"\le (c = d) \qquad", " e"]
    assert formulas.pieces("".join(pieces)) == pieces


def spoken(source):
    """The characters of a formula's MathML, which must be well formed."""
    mathml = re.search("<math.*</math>", markdown(source))[0]
    return "".join(ElementTree.fromstring(mathml).itertext())


@pytest.mark.parametrize(
    ("source", "characters"),
    [
        (r"$\text{x<b>R&D}$", "x<b>R&D"),
        (r"$a < b$", "a<b"),
        (r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", "a=bc=d"),
        (r"\begin{equation} a = b \end{equation}", "a=b"),
        (r"$a \not= b$", "a≠b"),
    ],
)
def test_a_formula_is_read_out_as_it_is_written(source, characters):
    assert spoken(source) == characters


def test_an_equals_sign_that_is_struck_out_is_drawn_so():
    assert markdown(r"$$a \not= b$$") == markdown(r"$$a \neq b$$")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("the line 100 + 100x", (100,)),
        ("from 1,000 to 1,005, or 0.445.", (0.445, 1000, 1005)),
        ("−3, 6e-7, 10⁻³ and 5 × 10²⁰", (-3, 6e-7, 1e-3, 5e20)),
        ("Skip 90%", (0.9, 90)),
        ("2. See [this](04_rate.ipynb), θ₁, x2 and 1e999.", ()),
    ],
)
def test_numbers_are_read_as_prose_writes_them(text, numbers):
    assert numbers_in(text) == numbers
