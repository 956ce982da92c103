"""What a teacher does to a copy of a course, and the edition that comes of it."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from downhill_kit.publishing.edition.folder import refuse_to_mix
from downhill_kit.publishing.edition.preparing import Edition
from lessons.cli import HOMEWORK

MAP = "| Lesson | The question | Minutes |\n|:--|:--|--:|"
COURSE = {
    "00_hello": [
        "# 00. Hello\n\nWhy?\n\nNext: [Ant](01_ant.ipynb)",
        f"## The short path\n\n{MAP}\n| [01. Ant](01_ant.ipynb) | Is it small? | 10 |",
        f"## More\n\n{MAP}\n| [Bee](02_bee.ipynb) | ? | 20 |\n| [Primer](primer.ipynb) | ? | 5 |",
    ],
    "01_ant": [
        "# 01. Ant\n\nIt is tiny.\n\nAllow 10 minutes.\n\n"
        "Before: [Hello](00_hello.ipynb) · Next: [Bee](02_bee.ipynb)",
        "Done.\n\nNext on the short path: [Cat](03_cat.ipynb)\n\nNext: [Bee](02_bee.ipynb)",
    ],
    "02_bee": ["# 02. Bee\n\nBefore: [Ant](01_ant.ipynb) · Next: [Cat](03_cat.ipynb)"],
    "03_cat": [
        "# 03. Cat\n\nNeeds: [Ant](01_ant.ipynb)\n\nBefore: [Bee](02_bee.ipynb)",
        "Recall [the small one](01_ant.ipynb#legs), and `[code](01_ant.ipynb)`.",
    ],
    "primer": ["# Primer\n\nBefore: [Hello](00_hello.ipynb) · Next: [Ant](01_ant.ipynb)"],
}
PARTS = {"02_bee": "More", "primer": "Primers"}


def write(path, *texts, **metadata):
    cells = [new_markdown_cell(text) if isinstance(text, str) else text for text in texts]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, texts in COURSE.items():
        facts = {"id": name, "part": PARTS.get(name, "The short path"), "question": f"{name}?"}
        write(folder / f"{name}.ipynb", *texts, downhill=facts)
    return folder


@pytest.fixture
def mine(course, tmp_path):
    return shutil.copytree(course, tmp_path / "mine")


def rename(folder, old, new):
    (folder / f"{old}.ipynb").rename(folder / f"{new}.ipynb")


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def texts(edition):
    return {each.stem: [cell.source for cell in each.notebook.cells] for each in edition.lessons}


def facts(edition, name):
    return {each.stem: each.notebook.metadata.downhill[name] for each in edition.lessons}


def test_an_untouched_copy_is_published_as_it_is(mine, course):
    edition = Edition(mine, course)
    assert texts(edition) == COURSE
    assert facts(edition, "part")["03_cat"] == "The short path"
    assert edition.notes == []


def test_a_renamed_lesson_takes_its_new_number_and_place_and_links_follow_it(mine, course):
    rename(mine, "01_ant", "10 größe (1)")
    edition = Edition(mine, course)
    address = "10%20gr%C3%B6%C3%9Fe%20%281%29.ipynb"
    assert list(texts(edition)) == ["00_hello", "02_bee", "03_cat", "10 größe (1)", "primer"]
    assert texts(edition)["10 größe (1)"] == [
        "# 10. Ant\n\nIt is tiny.\n\nAllow 10 minutes.\n\nBefore: [Cat](03_cat.ipynb)",
        "Done.",
    ]
    assert texts(edition)["03_cat"] == [
        f"# 03. Cat\n\nNeeds: [Ant]({address})\n\n"
        f"Before: [Bee](02_bee.ipynb) · Next: [Ant]({address})",
        f"Recall [the small one]({address}#legs), and `[code](01_ant.ipynb)`.",
    ]
    assert edition.notes == ["03_cat.ipynb needs 10 größe (1).ipynb, which comes later."]


def test_a_lesson_that_is_left_out_becomes_plain_words_and_is_named_if_needed(mine, course):
    (mine / "01_ant.ipynb").unlink()
    edition = Edition(mine, course)
    assert texts(edition)["03_cat"][1].startswith("Recall the small one, and")
    assert texts(edition)["primer"] == ["# Primer\n\nBefore: [Hello](00_hello.ipynb)"]
    assert edition.notes == ["03_cat.ipynb needs 01_ant.ipynb, which is missing."]


def test_a_choice_of_lessons_has_one_map_and_no_short_path(mine, course):
    (mine / "02_bee.ipynb").unlink()
    write(mine / "1b_rain.ipynb", "# Rain | <b>[mm]\n\nIs [it](01_ant.ipynb)\nwet?")
    edition = Edition(mine, course)
    assert texts(edition)["00_hello"][1:] == [
        f"## The lessons\n\n{MAP}\n"
        "| [01. Ant](01_ant.ipynb) | 01_ant? | 10 |\n"
        "| [1b. Rain &#124; &lt;b&gt;&#91;mm&#93;](1b_rain.ipynb) | Is it wet? |  |\n"
        "| [03. Cat](03_cat.ipynb) | 03_cat? |  |\n"
        "| [Primer](primer.ipynb) | primer? |  |"
    ]
    assert set(facts(edition, "part").values()) == {"Lessons", "Primers"}
    assert "short path" not in str(texts(edition))


def test_leaving_out_a_primer_takes_only_its_row_from_the_map(mine, course):
    (mine / "primer.ipynb").unlink()
    hello = texts(Edition(mine, course))["00_hello"]
    assert hello[1:] == [
        COURSE["00_hello"][1],
        f"## More\n\n{MAP}\n| [Bee](02_bee.ipynb) | ? | 20 |",
    ]


@pytest.mark.parametrize("name", ["01_ant", "02z_ant"])
def test_a_duplicate_with_a_new_title_is_a_new_lesson(mine, course, name):
    shutil.copy(mine / "01_ant.ipynb", mine / "00b_rain.ipynb")
    edit(mine / "00b_rain.ipynb", "01. Ant", "Rain")
    rename(mine, "01_ant", name)
    edition = Edition(mine, course)
    assert f"[the small one]({name}.ipynb#legs)" in texts(edition)["03_cat"][1]
    assert facts(edition, "id")["00b_rain"] == "00b_rain"
    assert facts(edition, "question")["00b_rain"] == "It is tiny."
    assert edition.notes == []


def test_two_copies_that_cannot_be_told_apart_are_named(mine, course):
    shutil.copy(mine / "02_bee.ipynb", mine / "5_b.ipynb")
    rename(mine, "02_bee", "4_a")
    (note,) = Edition(mine, course).notes
    assert note.startswith("4_a.ipynb and 5_b.ipynb are copies of 02_bee.ipynb")


def test_a_link_that_gave_a_lessons_title_gives_its_new_one(mine, course):
    edit(mine / "01_ant.ipynb", "01. Ant", "01. Termite")
    assert "Needs: [Termite](01_ant.ipynb)" in texts(Edition(mine, course))["03_cat"][0]


def test_a_copy_with_no_id_is_known_by_its_title_and_its_bare_numbers_are_named(mine, course):
    (mine / "01_ant.ipynb").unlink()
    write(mine / "1_emmet.ipynb", "# 01. Ant\n\nSee lesson 02.", downhill={"edition": "1a2b3c4d"})
    edition = Edition(mine, course)
    assert "[the small one](1_emmet.ipynb#legs)" in texts(edition)["03_cat"][1]
    metadata = edition.lessons[1].notebook.metadata.downhill
    assert metadata == {"id": "01_ant", "part": "Lessons", "question": "01_ant?"}
    assert "1_emmet.ipynb speaks of lesson 02" in edition.report()


def test_a_copy_that_names_no_needs_has_those_of_its_original(mine, course):
    (mine / "01_ant.ipynb").unlink()
    write(mine / "03_cat.ipynb", "# 03. Cat")
    assert Edition(mine, course).notes == ["03_cat.ipynb needs 01_ant.ipynb, which is missing."]


def test_a_link_finds_a_file_whose_accent_is_stored_as_a_character_of_its_own(mine, course):
    write(mine / "5_cafe\u0301.ipynb", "[Here](<5_caf\xe9.ipynb>)")
    assert texts(Edition(mine, course))["5_caf\xe9"] == ["[Here](5_caf%C3%A9.ipynb)"]


def test_only_the_notebooks_and_the_data_are_published_and_each_is_listed(mine, course, tmp_path):
    taken = ["data/rain.csv", "data/maps/north.png"]
    others = ["marks.csv", "data/.secret", "data/~$rain.xlsx", "data/.git/config", "._01_ant.ipynb"]
    for name in [*taken, *others, ".ipynb_checkpoints/01_ant.ipynb", "site/lite/files/a.ipynb"]:
        (mine / name).parent.mkdir(parents=True, exist_ok=True)
        (mine / name).write_text(name)
    (mine / "data/link.csv").symlink_to(mine / "marks.csv")
    (mine / "data/up").symlink_to(mine)
    (mine / "04_link.ipynb").symlink_to(course / "02_bee.ipynb")
    write(mine / "Untitled.ipynb", new_code_cell())
    write(mine / "05_own.ipynb", "![North](data/maps/north.png) [Marks](marks.csv)")

    edition = Edition(mine, course)
    out = tmp_path / "out"
    out.mkdir()
    edition.write(out)
    written = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    assert written == {*taken, "05_own.ipynb", *(f"{name}.ipynb" for name in COURSE)}
    assert set(re.findall("^    (.*)", edition.report(), re.MULTILINE)) == written
    noted = {note.split()[0] for note in edition.notes}
    assert noted == {"data/link.csv", "data/up", "04_link.ipynb", "Untitled.ipynb", "05_own.ipynb"}
    assert "links to marks.csv, which is not published" in edition.report()
    assert "north.png, which" not in edition.report()


@pytest.mark.parametrize("place", ["04_work.ipynb", "data/work.ipynb"])
def test_a_homeworks_source_is_refused(mine, course, place):
    (mine / "data").mkdir()
    shutil.copy(HOMEWORK / "homework_1.ipynb", mine / place)
    with pytest.raises(ValueError, match=f"{place} is homework"):
        Edition(mine, course)


def test_a_handout_is_taken_until_it_is_filled_in(mine, course):
    utils = pytest.importorskip("nbgrader.utils")
    answer = new_code_cell("...", metadata={"nbgrader": {"solution": True, "grade_id": "a"}})
    answer.metadata.nbgrader.checksum = utils.compute_checksum(answer)
    write(mine / "data" / "work.ipynb", answer)
    assert Edition(mine, course).data == [Path("data/work.ipynb")]
    edit(mine / "data" / "work.ipynb", "...", "42")
    with pytest.raises(ValueError, match="solutions"):
        Edition(mine, course)


def test_an_exercise_that_the_teacher_has_solved_is_named(mine, course):
    checks = [{"name": "cost", "passed": True}, {"name": "step", "passed": False}]
    outputs = [new_output("display_data", metadata={"check": check}) for check in checks]
    write(mine / "4_own.ipynb", new_code_cell("check()", outputs=outputs))
    assert Edition(mine, course).notes == ["4_own.ipynb gives away your answers to cost."]


@pytest.mark.parametrize("content", [b"", b"<<<<<<< HEAD\n{}", b"{}", b"[]", b"\0\5\xff"])
def test_a_file_that_is_no_notebook_is_named(mine, course, content):
    (mine / "broken.ipynb").write_bytes(content)
    with pytest.raises(ValueError, match=r"broken\.ipynb cannot be read"):
        Edition(mine, course)


def test_a_notebook_whose_page_would_be_the_front_page_is_refused(mine, course):
    write(mine / "Index.ipynb", "# Welcome")
    with pytest.raises(ValueError, match=r"Index\.ipynb.*front page"):
        Edition(mine, course)


def test_a_site_may_lie_inside_the_folder_but_not_around_it_or_in_its_data(tmp_path):
    refuse_to_mix(tmp_path, tmp_path / "site")
    for site in [tmp_path, tmp_path.parent, tmp_path / "data" / "site"]:
        with pytest.raises(ValueError, match="a folder of its own"):
            refuse_to_mix(tmp_path, site)


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(
    st.lists(st.sampled_from(list(COURSE)), min_size=1, max_size=12),
    st.text("aé #%()[]&'", max_size=4),
)
def test_any_choice_in_any_order_is_numbered_and_chained_with_no_dead_link(course, chosen, ending):
    names = [f"{number}_{ending}x.ipynb" for number in range(1, len(chosen) + 1)]
    with TemporaryDirectory() as folder:
        for name, original in zip(names, chosen, strict=True):
            shutil.copy(course / f"{original}.ipynb", Path(folder, name))
        lessons = Edition(Path(folder), course).lessons
    assert [lesson.file for lesson in lessons] == names
    for number, lesson in enumerate(lessons, start=1):
        text = re.sub("`.*?`", "", "\n".join(cell.source for cell in lesson.notebook.cells))
        assert text.startswith(f"# {number}. ")
        assert set(map(unquote, re.findall(r"\]\(([^)#]*)", text))) <= set(names)
        nexts = set(map(unquote, re.findall(r"Next: \[.*?\]\((.*?)\)", text)))
        assert nexts == set(names[number : number + 1])
