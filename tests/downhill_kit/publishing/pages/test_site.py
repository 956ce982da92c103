"""What the web pages say, what they carry, and what building them may overwrite."""

import re
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from downhill_kit.publishing.pages import formulas
from downhill_kit.publishing.pages.named import numbers_in
from downhill_kit.publishing.pages.prose import markdown
from downhill_kit.publishing.pages.site import MARK, Course, build

COURSE = Course("Tea & <i>cake</i>", "All about it.")
PLOT = "from matplotlib import pyplot\npyplot.plot([1, 2]);"


def write_notebook(path, *cells, **facts):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells), metadata={"downhill": facts}), path)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A small course, built into a folder that has a stale page and someone else's file."""
    folder = tmp_path_factory.mktemp("course")
    for name, text, part in [
        ("00_hello", "# 00. Hi", "The short path"),
        ("02_two", "# 02. Two\n\nAnd two?", "More"),
        ("03_three", "# 03. Three", "The short path"),
        ("glossary", "# Words", "Reference"),
        ("primer", "# A primer\n\nNext: [Three](03_three.ipynb)", "Primers"),
    ]:
        write_notebook(folder / "in" / f"{name}.ipynb", new_markdown_cell(text), id=name, part=part)
    write_notebook(
        folder / "in" / "01_one.ipynb",
        new_markdown_cell("# 01. One & all\n\nAllow 25 minutes.\n\nNext: [Gone](02_two.ipynb)"),
        new_code_cell("open('litter.txt', 'w').close(); print('<b>', 6 * 7)"),
        new_code_cell("print(open('data/rain.csv').read()); open('data/rain.csv', 'w').close()"),
        new_code_cell(r"print('in \x1b[1mbold\x1b[0m type')"),
        new_markdown_cell("1. Look.\n2. Edit the cell. <!-- notebook -->\n3. Rest.", id="steps"),
        new_code_cell("print('only', 'mine')", metadata={"tags": ["needs-notebook"]}),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        new_code_cell(PLOT),
        new_code_cell("from lessons import check\n\ncheck('cost')", id="beside"),
        new_code_cell("# Write train here.", id="blank"),
        new_code_cell("check('train')"),
        part="The short path",
        question="Why one?",
    )
    for name, text in {
        "in/data/rain.csv": "drizzle",
        "covers/primer.svg": "<svg>drawn</svg>",
        "out/01_one.html": f"{MARK} stale",
        "out/mine.html": "mine",
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    course = Course(COURSE.title, COURSE.blurb, covers=folder / "covers")
    build(folder / "in", folder / "out", course, notebook_address=lambda name: f"run?path={name}")
    return folder


def page(built, name):
    return (built / "out" / f"{name}.html").read_text("utf-8").partition("<body>")[2]


def test_a_build_replaces_its_own_pages_and_nothing_else(built):
    assert "stale" not in page(built, "01_one")
    assert (built / "out" / "mine.html").read_text() == "mine"
    assert not list(built.rglob("litter.txt"))


def test_a_cell_reads_a_copy_of_the_data_which_the_site_has_too(built):
    assert "<pre>drizzle</pre>" in page(built, "01_one")
    assert [path.read_text() for path in built.rglob("rain.csv")] == ["drizzle", "drizzle"]


def test_building_again_takes_away_what_was_removed(tmp_path):
    for name in ["1_kept", "2_removed"]:
        write_notebook(tmp_path / f"{name}.ipynb", new_markdown_cell("Words"))
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "marks.csv").write_text("private")
    build(tmp_path, tmp_path / "out", COURSE)
    (tmp_path / "out" / "2_removed.html").replace(tmp_path / "out" / "my_copy.html")
    build(tmp_path, tmp_path / "out", COURSE)
    (tmp_path / "2_removed.ipynb").unlink()
    (tmp_path / "data" / "marks.csv").unlink()
    build(tmp_path, tmp_path / "out", COURSE)
    left = {path.name for path in (tmp_path / "out").rglob("*.*")}
    assert left == {"index.html", "1_kept.html", "my_copy.html", "built-files.json"}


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


def test_an_exercise_links_to_the_cell_in_which_it_is_written(built):
    cells = re.findall('#cell-id=(.*?)">Do this exercise', page(built, "01_one"))
    assert cells == ["beside", "blank"]


def ways_on(built, name):
    footer = page(built, name).partition("<footer")[2]
    return re.findall(r'href="(.*?)\.html">\s*<span class="eyebrow">(.*?)<', footer)


def test_a_page_ends_with_the_next_on_the_short_path_and_then_its_neighbours(built):
    assert ways_on(built, "00_hello") == [("01_one", "Next on the short path →")]
    assert ways_on(built, "01_one") == [
        ("03_three", "Next on the short path →"),
        ("02_two", "Or the next by number →"),
        ("00_hello", "← Previous"),
    ]
    assert ways_on(built, "03_three") == [("02_two", "← Previous")]
    assert ways_on(built, "primer") == [("03_three", "Next →")]
    assert "Gone" not in page(built, "01_one")


def cards(built):
    return dict(re.findall('<li data-lesson="(.*?)"(.*?)</li>', page(built, "index"), re.DOTALL))


def test_the_front_page_has_the_short_path_first_and_a_primer_before_it_is_needed(built):
    assert list(cards(built)) == ["00_hello", "01_one", "primer", "03_three", "02_two", "glossary"]
    assert re.findall("<h2>(.*)</h2>", page(built, "index")) == [
        "The short path",
        "More",
        "Reference",
    ]


def test_a_card_gives_its_lessons_question_minutes_and_picture(built):
    for shown in ["Why one?", "25 minutes", 'src="data:image/png;base64,']:
        assert shown in cards(built)["01_one"]
    assert "And two?" in cards(built)["02_two"]
    assert "<svg>drawn</svg>" in cards(built)["primer"]


def test_a_lesson_may_open_with_an_attached_picture(tmp_path):
    logo = {"logo.png": {"image/png": "iVBORw0KGgo="}}
    opening = new_markdown_cell("# One\n\n![Logo](attachment:logo.png)\n\nWhy?", attachments=logo)
    write_notebook(tmp_path / "00_hello.ipynb", new_markdown_cell("# Hello"))
    write_notebook(tmp_path / "01_one.ipynb", opening)
    build(tmp_path, tmp_path / "out", COURSE)
    assert 'src="data:image/png;base64,iVBORw0KGgo="' in page(tmp_path, "01_one")
    assert "Why?" in page(tmp_path, "index")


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
