"""The three assignments: what students get, and what their answers earn."""

import ast
import json
import re
from functools import cache

import nbformat
import numpy as np
import pytest
from nbgrader.apps import NbGraderAPI
from sklearn.linear_model import LinearRegression
from traitlets.config import PyFileConfigLoader

from lessons import cli, homework, maths
from tests.downhill_kit.publishing.homework.answers import (
    FUNCTIONS,
    NUMBERS,
    all_answers,
    cell_named,
)
from tests.downhill_kit.publishing.homework.teacher import CODE, contents, downhill

NAMES = list(FUNCTIONS)
SECRET = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)
CLASS = ["Zoë 7", *(f"s{number:03}" for number in range(1, 30))]


@cache
def right_numbers(name, student):
    return NUMBERS[name](student, CODE)


def read(course, step, name):
    return nbformat.read(course / step / name / f"{name}.ipynb", 4)


def run(source, names):
    """Run a cell, and give the value of its last line."""
    *statements, last = ast.parse(source).body
    exec(compile(ast.Module(statements, []), "<cell>", "exec"), names)
    return eval(ast.unparse(last), names)


def after_set_up(notebook, student="ada"):
    names = {"STUDENT_ID": student}
    exec(cell_named(notebook, "set_up").source, names)
    return names


@pytest.mark.parametrize("name", NAMES)
def test_each_answer_earns_its_points_and_is_told_its_cause(fresh_course, name, capsys):
    source = read(fresh_course, "source", name)
    released = read(fresh_course, "release", name)
    for task, answers in all_answers(name, "ada", CODE).items():
        for answer in answers:
            names = after_set_up(released)
            exec(answer.source or cell_named(released, f"{task}_answer").source, names)
            assert run(cell_named(source, task).source, names) == answer.points, answer
            told = capsys.readouterr().out
            assert answer.cause in told, answer
            assert "run this again" not in told, answer
            assert answer.untrue is None or answer.untrue not in told, answer


@pytest.mark.parametrize("name", NAMES)
def test_a_visible_check_passes_a_right_answer_and_not_an_untouched_one(fresh_course, name):
    released = read(fresh_course, "release", name)
    for task, answers in all_answers(name, "ada", CODE).items():
        names = after_set_up(released)
        exec(cell_named(released, f"{task}_answer").source, names)
        assert not run(cell_named(released, task).source, names), task
        exec(answers[-1].source, names)
        assert run(cell_named(released, task).source, names), task


@pytest.mark.parametrize("name", NAMES)
def test_the_teachers_answers_earn_17_points_and_3_are_for_words(fresh_course, name):
    source = read(fresh_course, "source", name)
    names = after_set_up(source, "grace")
    earned = 0
    for task in [cell for cell in source.cells if "points" in cell.metadata.get("nbgrader", {})]:
        if task.cell_type == "code":
            exec(cell_named(source, f"{task.metadata.nbgrader.grade_id}_answer").source, names)
            earned += run(task.source, names)
    assert earned == 17
    assert task.metadata.nbgrader.points == 3


@pytest.mark.parametrize("name", NAMES)
def test_no_solution_or_hidden_test_is_in_the_handout_or_the_packages(fresh_course, name):
    source = read(fresh_course, "source", name)
    released = nbformat.read(fresh_course / "release" / f"{name}.ipynb", 4)
    handout = json.dumps(released, ensure_ascii=False)
    assert not re.search(r"### BEGIN|Exercise|homework\.points|right_", handout)
    assert released.cells[-2].source == "YOUR ANSWER HERE"
    for task in FUNCTIONS[name]:
        assert cell_named(released, f"{task}_answer").source.count("def ") == 1

    hidden = "".join(SECRET.findall("".join(cell.source for cell in source.cells)))
    functions = [*FUNCTIONS[name], *re.findall(r"def (right_\w+)", hidden)]
    for package in (cli.PACKAGE, cli.PACKAGE.parent / "downhill_kit"):
        for path in package.rglob("*.py"):
            text = path.read_text("utf-8")
            assert not [function for function in functions if f"def {function}(" in text], path


@pytest.mark.parametrize("name", NAMES)
def test_every_students_right_numbers_earn_full_marks(fresh_course, name):
    """For some, such as s010, the quartiles of the flats' rooms are equal."""
    source = read(fresh_course, "source", name)
    for student in CLASS:
        numbers = right_numbers(name, student)
        names = after_set_up(source, student) | numbers
        for task in numbers:
            assert run(cell_named(source, task).source, names) == 3, (student, task)


@pytest.mark.parametrize(
    ("slip", "factor", "points"),
    [("sum(w) * 2", 2, 3), ("len(y)", None, 3), ("sum(w)", 2, 0), ("sum(w) + 99", 2, 0)],
)
def test_the_limit_of_a_gradient_that_is_wrong_by_a_factor_earns_its_points(
    fresh_course, slip, factor, points
):
    """The last two answers are not the limit of the student's own gradient either."""
    source = read(fresh_course, "source", "homework_1")
    names = after_set_up(source)
    exec(f"def weighted_gradient(X, y, w, theta): return (w * (X @ theta - y)) @ X / {slip}", names)
    factor = factor or names["sales"].mean()
    names["largest_alpha"] = right_numbers("homework_1", "ada")["largest_alpha"] / factor
    assert run(cell_named(source, "largest_alpha").source, names) == points


@pytest.mark.parametrize(
    ("name", "task", "answer", "cause"),
    [
        ("homework_1", "largest_alpha", "2 / np.linalg.norm(X, 2) ** 2 * 40", "equal weights"),
        ("homework_1", "weighted_slope", "maths.normal_equation(X, y)[1]", "equal weights"),
        ("homework_2", "area_parameter", "LinearRegression().fit(features, y).coef_[0]", "Scale"),
    ],
)
def test_a_usual_wrong_number_is_told_its_cause(fresh_course, capsys, name, task, answer, cause):
    source = read(fresh_course, "source", name)
    names = after_set_up(source) | {"LinearRegression": LinearRegression}
    names[task] = eval(answer, names)
    assert run(cell_named(source, task).source, names) == 0
    assert cause in capsys.readouterr().out


def test_the_rule_for_stopping_ends_and_gives_the_weighted_slope(fresh_course):
    """Round-off can keep θ changing for ever, so the question must give a threshold."""
    question = cell_named(read(fresh_course, "release", "homework_1"), "text_16").source
    assert "as much as 10⁻⁶" in question
    for student in CLASS[:10]:
        X, y, sales = homework.streets(student, CODE)
        right = right_numbers("homework_1", student)
        for alpha in (0.01, 0.9 * right["largest_alpha"]):
            theta = np.zeros(2)
            for _ in range(50_000):
                move = alpha * X.T @ (sales * (X @ theta - y)) / sales.sum()
                theta = theta - move
                if np.abs(move).max() < 1e-6:
                    break
            assert np.abs(move).max() < 1e-6
            assert theta[1] == pytest.approx(right["weighted_slope"], rel=0.005)


@pytest.mark.parametrize("name", NAMES)
def test_a_classmates_number_seldom_earns_full_marks(name):
    numbers = np.array([list(right_numbers(name, student).values()) for student in CLASS])
    assert np.all(numbers > 0)
    for column in numbers.T:
        within_2_per_cent = np.abs(column[:, None] / column - 1) < 0.02
        assert within_2_per_cent[np.triu_indices(len(CLASS), k=1)].mean() < 0.03


@pytest.mark.parametrize("student", CLASS[:10])
def test_the_courses_own_functions_do_not_give_a_students_numbers(student):
    right = {task: one for name in NAMES for task, one in right_numbers(name, student).items()}
    X, y, _ = homework.streets(student, CODE)
    assert right["largest_alpha"] > 1.2 * maths.alpha_limit(maths.hessian(X))
    assert maths.normal_equation(X, y)[1] > 1.1 * right["weighted_slope"]
    features, y = homework.flats(student, CODE)
    z_scores = maths.with_ones(maths.standardize(features, features))
    assert maths.normal_equation(z_scores, y)[1] > 1.2 * right["area_parameter"]
    assert 50 <= right["steps_taken"] <= 50_000
    X, y, _ = homework.towns(student, CODE)
    ordinary = [maths.cross_validate(X, y, lam, 8) for lam in [0.1, 1, 10, 100, 1000]]
    assert right["error_saved"] != pytest.approx(np.ptp(ordinary), rel=0.03)


def test_data_follow_the_id_and_the_code_but_not_capitals_or_spaces():
    _, prices, _ = homework.streets("ab123", CODE)
    assert np.array_equal(homework.streets(" AB123 ", CODE)[1], prices)
    assert not np.array_equal(homework.streets("ab124", CODE)[1], prices)
    assert not np.array_equal(homework.streets("ab123", "spring")[1], prices)


def test_the_data_are_those_of_release_0_4_0():
    """Homework that was handed out then must still be graded rightly."""
    makers = [homework.streets, homework.flats, homework.towns]
    totals = [sum(part.sum() for part in make("ab123", CODE)) for make in makers]
    assert totals == pytest.approx([25434.78, 158077.0, 28301.59], abs=1e-6)


def test_writing_the_course_again_keeps_edits_and_the_code(course, capsys):
    (course / "source/quiz/prices.csv").write_text("1")
    path = course / "source/homework_1/homework_1.ipynb"
    path.write_text(path.read_text("utf-8").replace("An estate agent", "A realtor"), "utf-8")
    (course / "source/homework_2/homework_2.ipynb").unlink()
    downhill("homework", course)
    assert f"all the files in {course / 'release/quiz'}" in capsys.readouterr().out
    assert "A realtor" in (course / "release/homework_1.ipynb").read_text("utf-8")
    assert f'"{CODE}"' in cell_named(read(course, "release", "homework_2"), "set_up").source
    with pytest.raises(SystemExit, match="would change every student's data"):
        downhill("homework", course, "--code", "spring")


def test_the_formgraders_generate_changes_nothing(course, monkeypatch):
    before = contents(course / "release")
    monkeypatch.chdir(course)
    formgrader = NbGraderAPI(config=PyFileConfigLoader("nbgrader_config.py").load_config())
    assert formgrader.generate_assignment("homework_1")["success"]
    assert contents(course / "release") == before


def test_a_faulty_source_is_named_and_its_last_release_is_kept(course):
    path = course / "source/homework_1/homework_1.ipynb"
    path.write_text(path.read_text("utf-8").replace("### END SOLUTION", ""), "utf-8")
    with pytest.raises(SystemExit, match=r"(?s)no end solution.*Mend .*homework_1\.ipynb") as told:
        downhill("homework", course)
    assert "Traceback" not in str(told.value)
    assert read(course, "release", "homework_1").cells


def test_a_new_course_needs_the_originals(monkeypatch, tmp_path):
    monkeypatch.setattr(cli, "HOMEWORK", tmp_path / "deleted")
    with pytest.raises(SystemExit, match="no assignments in"):
        downhill("homework", tmp_path)


def test_a_missing_nbgrader_is_explained(monkeypatch, tmp_path):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="pip install 'nbgrader"):
        downhill("homework", tmp_path)
