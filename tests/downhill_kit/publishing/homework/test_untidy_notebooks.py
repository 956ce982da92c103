"""The first rule: honest work keeps its points, or its row tells the teacher to look."""

from copy import deepcopy
from itertools import count

import nbformat
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

from downhill_kit.publishing.homework.autograder import Autograder
from downhill_kit.publishing.homework.handout import Handout, is_test, name_of
from downhill_kit.publishing.homework.rebuilding import rebuild, text_of
from downhill_kit.publishing.homework.releasing import Assignment
from downhill_kit.publishing.homework.sandbox import Sandbox
from downhill_kit.publishing.homework.uploads import read_uploads
from lessons import cli
from tests.downhill_kit.publishing.homework.answers import all_answers, cell_named, fill_in
from tests.downhill_kit.publishing.homework.teacher import CODE, RIGHT, WRONG, handed_in

pytestmark = pytest.mark.usefixtures("forked")

WORDS = "The weighted line is flatter, since the small houses count for more."
FILE_OWNER = "4021"  # Its data are not those of the ID inside.
STUB = None  # leaves an answer's cell as it was given
IDS = map(str, count())


class Grader:
    def __init__(self, course, name, folder):
        assignment = Assignment(course, name)
        self.handout = Handout(assignment.released())
        self.path = folder / "work.ipynb"
        with assignment.gradebook() as book:
            tests = {cell.name: cell.source for cell in book.find_notebook(name, name).source_cells}
        sandbox = Sandbox([cli.PACKAGE], assignment.handout, private=[], memory=0)
        self.autograder = Autograder(sandbox, tests, seconds=30)

    def rebuild(self, notebook):
        self.path.write_text(nbformat.v4.writes(notebook), "utf-8")
        (upload,) = read_uploads(self.path, self.handout)
        assert not upload.fault
        return rebuild(self.handout, upload.cells)

    def grade(self, notebook):
        """The points, and the notes."""
        rebuilt = self.rebuild(notebook)
        run = self.autograder.run(rebuilt, FILE_OWNER, take_id=True)
        tests = filter(is_test, rebuilt.notebook.cells)
        points = sum(float(cell.outputs[-1].data["text/plain"]) for cell in tests)
        return points, " ".join(run.notes if run.typed_id else ["No ID.", *run.notes])


@pytest.fixture(scope="module")
def quiz(fresh_course, tmp_path_factory):
    return Grader(fresh_course, "quiz", tmp_path_factory.mktemp("quiz"))


@pytest.fixture(scope="module")
def homework_1(fresh_course, tmp_path_factory):
    return Grader(fresh_course, "homework_1", tmp_path_factory.mktemp("homework_1"))


@pytest.fixture(scope="module")
def right(homework_1):
    """A right homework 1, whose last number is worked out in a cell for experiments."""
    answers = {task: one[-1].source for task, one in all_answers("homework_1", "ada", CODE).items()}
    notebook = fill_in(deepcopy(homework_1.handout.notebook), "ada", answers)
    slope = cell_named(notebook, "weighted_slope_answer")
    slope.source = "weighted_slope = theta[1]"
    experiment = notebook.cells[notebook.cells.index(slope) - 1]
    experiment.source = "r = sales**0.5\ntheta = maths.least_squares(X * r[:, None], y * r)"
    cell_named(notebook, "weights_in_words").source = WORDS
    notebook.cells = [cell for cell in notebook.cells if "plt.show()" not in cell.source]  # slow
    return notebook


def move(cells, place, other):
    cells.insert(other % len(cells), cells.pop(place))


def retype(cells, place, _):
    cells[place].update(metadata={}, id=next(IDS))


def split(cells, place, other):
    lines = cells[place].source.splitlines()
    cut = other % (len(lines) + 1)
    duplicate(cells, place, place + 1)
    cells[place].source = "\n".join(lines[:cut])
    cells[place + 1].source = "\n".join(lines[cut:])


def duplicate(cells, place, other):
    cells.insert(other % (len(cells) + 1), deepcopy(cells[place]))
    cells[other % len(cells)].id = next(IDS)


def strip_metadata(cells, *_):
    for cell in cells:
        cell.metadata = {}


def strip_everything(cells, *_):
    for place in range(len(cells)):
        retype(cells, place, None)


def edits(*kinds):
    places = st.integers(0, 29)
    return st.lists(st.tuples(st.sampled_from(kinds), places, places), min_size=1, max_size=6)


def edited(notebook, steps):
    notebook = deepcopy(notebook)
    for edit, place, other in steps:
        edit(notebook.cells, place % len(notebook.cells), other)
    return notebook


ANY_EDITS = edits(move, move, split, split, retype, duplicate, strip_metadata, strip_everything)


@settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ANY_EDITS)
def test_an_untidy_homework_keeps_its_points_or_has_a_note(homework_1, right, steps):
    """A run is slow, so it is left out where any lost point is sure to bring a note."""
    notebook = edited(right, steps)
    rebuilt = homework_1.rebuild(notebook)
    assume(not rebuilt.notes and not all(rebuilt.doubts.values()))
    points, notes = homework_1.grade(notebook)
    assert points == 17 or notes


@settings(max_examples=25, derandomize=True, deadline=None)
@given(edits(move, retype, duplicate, strip_metadata, strip_everything))
def test_answers_that_need_no_other_cell_keep_their_points_anywhere(quiz, fresh_course, steps):
    assert quiz.grade(edited(handed_in(fresh_course, "ada"), steps))[0] == 3


@settings(max_examples=60, derandomize=True, deadline=None)
@given(ANY_EDITS)
def test_a_written_answer_reaches_the_teacher_wherever_it_ends_up(homework_1, right, steps):
    rebuilt = homework_1.rebuild(edited(right, steps))
    assert WORDS in text_of(cell_named(rebuilt.notebook, "weights_in_words"))


def test_a_tidy_or_a_stripped_homework_has_full_marks_and_no_note(homework_1, right):
    assert homework_1.grade(right) == (17, "")
    assert homework_1.grade(edited(right, [(strip_metadata, 0, 0)])) == (17, "")


def test_a_wrong_answer_in_a_tidy_notebook_has_no_note(quiz, fresh_course):
    assert quiz.grade(handed_in(fresh_course, "ada", WRONG)) == (1, "")


@pytest.mark.parametrize(
    ("own_cells", "answer", "note"),
    [
        (["at = 0", "at = 1", "one = errors[at]"], "first = one", "More than one cell sets at."),
        (["errors = errors[::-1]"], "first = errors[0]", "More than one cell sets errors."),
        (["print(errors[0])"], STUB, "first_answer is not filled in, but a cell near it has work."),
        (["import numpy as np", "at = 0"], "at = 1\nfirst = np.take(errors, at)", ""),
        (["at = 0", "at = 1"], "first = 7", ""),
        ([], STUB, ""),
    ],
    ids=["stale", "data changed", "only printed", "sets its own", "typed", "not attempted"],
)
def test_a_lost_number_has_a_note_only_if_another_cell_may_be_the_cause(
    quiz, fresh_course, own_cells, answer, note
):
    notebook = handed_in(fresh_course, "ada")
    cell_named(notebook, "first_answer").source = (
        answer or quiz.handout.named["first_answer"].source
    )
    notebook.cells[4:4] = map(new_code_cell, own_cells)
    assert quiz.grade(notebook) == (2, note)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.integers(2, 7), min_size=3, max_size=3))
def test_a_students_own_cells_in_any_places_keep_the_points_or_give_a_note(
    quiz, fresh_course, places
):
    notebook = handed_in(fresh_course, "ada")
    cell_named(notebook, "first_answer").source = "first = one"
    for place, source in zip(places, ["one = errors[at]", "at = 0", "at = 1"], strict=True):
        notebook.cells.insert(place, new_code_cell(source))
    points, notes = quiz.grade(notebook)
    assert points == 3 or notes


USES_HELPER = "def largest_error(errors):\n    return max(sizes(errors))"


@pytest.mark.parametrize(
    ("above", "answer", "below", "points", "note"),
    [
        (RIGHT, STUB, "", 3, ""),
        ("", STUB, RIGHT, 3, "needed code that stands below its test"),
        ("", USES_HELPER, "sizes = abs", 3, "needed code that stands below its test"),
        ("", RIGHT, WRONG, 3, ""),
        (RIGHT, WRONG, "", 1, "More than one cell sets largest_error."),
        ("", f"open('my data.csv')\n{RIGHT}", "", 1, "FileNotFoundError in largest_error_answer"),
    ],
    ids=["above", "below", "helper below", "draft below", "overwritten", "error"],
)
def test_a_function_is_found_where_it_was_typed(
    quiz, fresh_course, above, answer, below, points, note
):
    notebook = handed_in(fresh_course, "ada", answer, before=above)
    notebook.cells.append(new_code_cell(below))
    earned, notes = quiz.grade(notebook)
    assert earned == points
    assert note in notes if note else not notes


def test_a_test_is_not_run_again_if_a_later_given_cell_sets_its_answer(quiz):
    notebook = deepcopy(quiz.handout.notebook)
    assert Handout(notebook).tests_to_retry() == ["largest_error", "first"]
    notebook.cells.append(new_code_cell(f"# In case you have not solved it:\n{RIGHT}"))
    assert Handout(notebook).tests_to_retry() == ["first"]


@pytest.mark.parametrize(
    ("old", "new"), [("import numpy", 'STUDENT_ID = "ada"\nimport numpy'), ("STUDENT_ID", "'ada'")]
)
def test_an_id_that_is_typed_only_into_a_read_only_cell_is_used(quiz, fresh_course, old, new):
    notebook = handed_in(fresh_course, "ada")
    notebook.cells[0].source = 'STUDENT_ID = ""'
    notebook.cells[1].source = notebook.cells[1].source.replace(old, new)
    assert quiz.grade(notebook) == (3, "Edited or deleted cells were put back: set_up.")


@pytest.mark.parametrize(
    "misplace",
    [
        lambda cells: cells.insert(-2, new_markdown_cell(WORDS)),
        lambda cells: cells.append(new_markdown_cell(WORDS)),
        lambda cells: cells[-1].update(source=f"{cells[-1].source}\n{WORDS}"),
        lambda cells: cells.insert(-1, new_code_cell(f"# {WORDS}")),
        lambda cells: cells.insert(-1, new_code_cell(f"print({WORDS!r})")),
    ],
    ids=["above", "at the end", "in the last cell", "as a comment", "printed"],
)
def test_a_misplaced_written_answer_is_shown_in_its_cell_with_a_note(homework_1, right, misplace):
    notebook = deepcopy(right)
    cell_named(notebook, "weights_in_words").source = "YOUR ANSWER HERE"
    cell_named(notebook, "largest_alpha_answer").source += "  # Put your answer in place of None."
    blank = homework_1.rebuild(notebook)
    assert cell_named(blank.notebook, "weights_in_words").source == "YOUR ANSWER HERE"
    assert not blank.notes

    misplace(notebook.cells)
    rebuilt = homework_1.rebuild(notebook)
    assert WORDS in text_of(cell_named(rebuilt.notebook, "weights_in_words"))
    assert "other cells have words" in rebuilt.notes[0]


def test_another_homework_is_not_taken_for_this_one_even_with_no_metadata(homework_1, fresh_course):
    other = Assignment(fresh_course, "homework_2").released()
    assert any(map(name_of, other.cells))
    for notebook in (other, edited(other, [(strip_everything, 0, 0)])):
        homework_1.path.write_text(nbformat.v4.writes(notebook), "utf-8")
        (upload,) = read_uploads(homework_1.path, homework_1.handout)
        assert upload.fault == "is not this assignment"
