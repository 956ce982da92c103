"""Lesson 14: the whole program, its lab, and the five that are wrong."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

import lessons
from downhill_kit.checking import guarded
from lessons import check, data, labs, maths
from lessons.exercises.fit_and_judge import fit_and_judge
from tests.lessons.labs.sweep import faults

from .course import after, caption, cells, code_with, lab, listing_with, says, stops
from .reckoning import rms

SALES = data.sacramento()
HOUSES = data.houses()
Z = np.column_stack([np.ones(50), (HOUSES.X - HOUSES.X.mean()) / HOUSES.X.std()])
LOWEST = np.polyfit(HOUSES.X[:, 0], HOUSES.y, 1, full=True)[1][0] / 100
NAMED = {
    "a": "sign is wrong",
    "b": "sum in place of a mean",
    "c": "keeps accumulating",
    "d": "broadcast",
    "e": "that of the last θ",
}


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.integers(0, 999), st.integers(1, 12), st.integers(-9, 9), st.integers(-9, 9))
def test_train_predicts_as_scikit_learn_does_in_any_units(seed, features, x_power, y_power):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, features)) + rng.normal(size=(60, 1))
    y = X @ rng.normal(size=features) + rng.normal(size=60)
    raw = (X + 100) * 10.0**x_power
    theta, _ = maths.train(raw, y * 10.0**y_power)
    predicted = (theta[0] + raw @ theta[1:]) / 10.0**y_power
    assert rms(predicted - LinearRegression().fit(X, y).predict(X)) < 0.002 * y.std()


@pytest.mark.parametrize("name", ["split_rows", "prepare", "settle", "typical_miss"])
def test_a_solution_needs_nothing_of_the_course(name):
    assert "lessons" not in repr(lessons.source(getattr(maths, name)))


# A first attempt that uses only what the short path teaches. Two of its helpers have the names of
# stages, and other arguments.
OWN_PROGRAM = """
def prepare(X, centre, spread):
    return np.column_stack([np.ones(len(X)), (X - centre) / spread])

def settle(Z, y, alpha):
    theta = np.zeros(Z.shape[1])
    costs = []
    for _ in range(10_000):
        theta = theta - alpha * Z.T @ (Z @ theta - y) / len(y)
        costs.append(np.mean((Z @ theta - y) ** 2) / 2)
        if len(costs) > 1 and costs[-2] - costs[-1] <= 1e-10 * costs[-1]:
            break
    return theta, costs

def train(X, y):
    centre = X.mean(axis=0)
    spread = np.where(X.min(axis=0) == X.max(axis=0), 1, X.std(axis=0))
    theta, costs = settle(prepare(X, centre, spread), y, 0.03)
    slopes = theta[1:] / spread
    return np.append(theta[0] - slopes @ centre, slopes), costs
"""


def test_the_first_task_is_an_empty_cell_and_the_check_for_train():
    codes = [cell.source for cell in cells(14) if cell.cell_type == "code"]
    assert codes[1:3] == ["", 'check("train")']


def test_no_cell_replaces_a_function_that_the_learner_may_have_written():
    codes = "\n".join(cell.source for cell in cells(14) if cell.cell_type == "code")
    defined = re.findall(r"^def (\w+)", codes, flags=re.MULTILINE)
    assert len(defined) == 11
    assert all(re.fullmatch("show_curve|(program|repaired)_[a-e]", name) for name in defined)


def test_a_train_that_follows_the_statement_passes_and_drives_the_lab():
    names = {"np": np, "labs": labs}
    exec(OWN_PROGRAM, names)
    assert says(14, "α = 0.03 with 10,000 steps works for all these tables")
    assert check("train", names["train"]).passed
    assert round(names["train"](SALES.X, SALES.y)[0][1]) == 161 and says(14, "about 161")
    assert "It has reached" in eval(code_with(14, "labs.training"), names).frame().caption


def test_the_lab_uses_the_courses_train_until_the_learner_has_one():
    made = eval(code_with(14, "labs.training"), {"labs": labs})
    assert made.frame().caption.startswith("The course's train")


def test_each_stage_has_a_check():
    stages = re.split("^## ", "\n".join(cell.source for cell in cells(14)), flags=re.MULTILINE)
    assert ["check(" in stage for stage in stages if stage.startswith("Stage")] == [True] * 7


def test_an_answer_that_is_not_descent_is_told_so():
    def by_algebra(X, y):
        centre = X.mean(axis=0)
        slopes = np.linalg.lstsq(X - centre, y - y.mean(), rcond=1e-15)[0]
        return np.append(y.mean() - slopes @ centre, slopes), [2, 1]

    def by_the_course(X, y):
        return lessons.fit(X, y).theta, [2, 1]

    assert "not gradient descent" in check("train", by_algebra).message
    assert "not yours yet" in check("train", by_the_course).message


def test_the_model_answer_runs_and_beats_the_mean(capsys):
    names = {"fit_and_judge": guarded(fit_and_judge, seconds=10), "sales": SALES}
    exec(listing_with(14, "baseline_rmse"), names)
    printed = capsys.readouterr().out
    assert after("model:", printed) < 0.75 * after("baseline:", printed)


def test_any_of_200_shuffles_gives_numbers_in_the_ranges_quoted():
    assert says(14, "140 to 180 dollars") and says(14, "60,000 to 110,000")
    for seed in range(200):
        X, X_test, y, y_test = train_test_split(SALES.X, SALES.y, random_state=seed)
        theta = np.linalg.lstsq(np.insert(X, 0, 1, axis=1), y)[0]
        rmse = rms(theta[0] + X_test @ theta[1:] - y_test)
        assert 140 < theta[1] < 180
        assert 60_000 < rmse < min(110_000, 0.85 * rms(y_test - y.mean()))


def test_units_change_the_slope_and_not_the_rmse():
    first = caption("training")
    for control, power in [("area_times", -1), ("price_times", 1)]:
        for factor in stops("training", control):
            said = caption("training", **{control: factor})
            assert after("area is", said) == approx(after("area is", first) * factor**power)
            assert after("test set is", said) == after("test set is", first)


def test_five_houses_do_no_better_than_the_mean_and_all_of_them_do():
    _, _, y, y_test = maths.split_rows(SALES.X, SALES.y / 1000)
    assert after("test set is", caption("training", "Five houses")) > rms(y_test - y[:5].mean())
    assert after("test set is", caption("training")) < 0.7 * rms(y_test - y.mean())


def test_a_right_train_is_said_to_reach_the_best_fit_with_any_number_of_rows():
    made = labs.training(train=maths.train)
    for rows in stops("training", "rows"):
        assert "It has reached" in made.frame(rows=rows).caption


def test_a_fixed_threshold_works_in_dollars_and_fails_on_tiny_prices():
    def train(X, y):
        Z, centre, spread = maths.prepare(X)
        alpha = maths.choose_alpha(Z, y)
        theta, costs, _ = maths.descend_until_settled(Z, y, np.zeros(3), alpha, 0.001, 1000)
        return maths.unscale(theta, centre, spread), costs

    made = labs.training(train=train)
    assert "It has reached" in made.frame().caption
    assert "not reached" in made.frame(**lab("training").presets["Tiny prices"]).caption


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (None, "is None"),
        (np.ones(3), "not right yet"),
        ((np.ones(2), [1]), "not right yet"),
        ((np.ones(3), 1), "not right yet"),
        ((np.ones(3), []), "recorded 0 costs"),
        ((np.ones(3), [0, -1]), "not reached"),
        ((np.ones(3), np.ones(100_000)), "100,000 costs"),
        ((np.full(3, np.nan), [1, 1e308, np.inf, np.nan]), "diverged"),
    ],
)
def test_the_lab_draws_soundly_whatever_train_returns(result, said):
    made = labs.training(train=lambda X, y: result)
    assert said in made.frame().caption
    assert faults(made, made.frame()) == []


def program(letter, repaired=False):
    """A wrong program as it stands, or with the change that its answer gives."""
    code = code_with(14, f"def program_{letter}").partition("show_curve")[0]
    if repaired:
        heading = f"wrong with program {letter.upper()}"
        (answer,) = [cell.source for cell in cells(14) if heading in cell.source]
        code = code.replace(*re.search("Change `(.+?)` to `(.+?)`", answer).groups())
    names = {"np": np}
    exec(code, names)
    return names[f"program_{letter}"]


def curve(letter, alpha=0.1, repaired=False):
    return np.array(program(letter, repaired)(Z, HOUSES.y, np.zeros(2), alpha, 50)[1])


@pytest.mark.parametrize("letter", NAMED)
def test_the_check_names_a_programs_mistake_and_passes_its_repair(letter):
    assert NAMED[letter] in check("gradient_descent", program(letter)).message
    assert check("gradient_descent", program(letter, repaired=True)).passed
    assert curve(letter, repaired=True)[-1] == approx(LOWEST, rel=1e-3)


def test_program_a_rises_at_every_alpha():
    for alpha in (0.1, 0.01, 0.001, 0.00001):
        assert (np.diff(curve("a", alpha)) > 0).all()


def test_program_b_rises_but_is_a_correct_run_at_a_fiftieth_of_the_rate():
    assert (np.diff(curve("b")) > 0).all()
    assert curve("b", 0.002) == approx(curve("b", repaired=True))


def test_program_c_reaches_the_bottom_and_climbs_out():
    assert curve("c")[:5].min() < 1.3 * LOWEST
    assert curve("c")[-10:].max() > 10 * LOWEST


def test_program_d_falls_smoothly_to_the_cost_of_the_mean():
    assert (np.diff(curve("d")) < 0).all()
    assert curve("d")[-1] == approx(HOUSES.y.var() / 2, rel=1e-3)


def test_program_e_is_at_the_bottom_from_the_first_step():
    assert curve("e") == approx(LOWEST, rel=1e-3)
