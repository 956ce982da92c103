"""Lesson 17: what it says of scikit-learn and PyTorch, tried on the libraries themselves."""

import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Ridge, SGDRegressor

import lessons
from lessons import labs
from lessons.exercises.mse_step import mse_step

from .course import after, cells, listing_with, says, stops
from .reckoning import SALES


@pytest.fixture(scope="module")
def names():
    """The notebook's variables. Warnings are errors here, so no cell gives one."""
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(lessons), "labs", MagicMock())
        for cell in cells(17):
            if cell.cell_type == "code":
                exec(cell.source, found)
    return found


def test_descent_agrees_with_linear_regression_to_one_part_in_a_thousand(names):
    theta, _ = lessons.maths.train(names["X_train"].to_numpy(), names["prices"])
    assert theta == approx([names["exact"].intercept_, *names["exact"].coef_], rel=1e-3)


def test_on_raw_houses_sgd_stops_by_itself_with_a_weight_of_billions(names):
    assert abs(names["raw"].coef_[0]) > 1e9  # Its sign and its digits are rounding noise.
    assert names["raw"].n_iter_ < names["raw"].max_iter


def test_the_defaults_are_those_quoted():
    model = SGDRegressor()
    assert (model.eta0, model.n_iter_no_change, model.shuffle) == (0.01, 5, True)
    assert (model.penalty, model.learning_rate) == ("l2", "invscaling")
    assert 0 < model.alpha < 0.001
    assert 2 / np.linalg.eigvalsh(SALES.X.T @ SALES.X / 932)[-1] < 1e-6
    assert says(17, "starts at 0.01") and says(17, "five epochs") and says(17, "under 0.000001")


def test_sgd_limits_each_error_to_ten_to_the_twelfth():
    model = SGDRegressor(penalty=None).partial_fit([[1.0]], [1e20])
    assert model.coef_[0] == approx(model.eta0 * 1e12)


def test_a_smaller_alpha_does_not_cure_it_and_a_smaller_eta0_does(names):
    def score(**settings):
        model = SGDRegressor(random_state=0, **settings).fit(names["X_train"], names["y_train"])
        return model.score(names["X_test"], names["y_test"])

    assert score(alpha=1e-9) < -1e6
    assert score(eta0=1e-8) > 0.5


def test_in_the_lab_only_the_units_of_area_cure_it(names):
    made = labs.training(train=names["train_by_sgd"])
    assert "233 of 233 are off the chart" in made.frame().svg
    for factor in stops("training", "price_times"):
        assert "diverged" in made.frame(price_times=factor).caption
    best = after("test set is", labs.training().frame().caption)
    cured, too_small = (
        after("test set is", made.frame(area_times=factor).caption) for factor in (1e-3, 1e-5)
    )
    assert cured < 1.1 * best
    assert 1.2 * best < too_small < 2 * best


def test_the_lab_calls_the_librarys_model_by_the_name_that_the_lesson_gave_it(names, monkeypatch):
    function = names["train_by_sgd"]
    monkeypatch.setattr(sys.modules["__main__"], "train_by_sgd", function, raising=False)
    said = labs.training(train=function, area_times=0.001).frame().caption
    assert said.startswith("The function train_by_sgd recorded 10 costs")
    assert "train_by_sgd does not pass the check for train." in said
    assert "Your" not in said


def test_the_pipeline_scores_as_the_exact_fit_does(names):
    test_set = names["X_test"], names["y_test"]
    assert names["pipeline"].score(*test_set) == approx(names["exact"].score(*test_set), abs=0.005)


def test_ridge_needs_an_alpha_m_times_that_of_sgd(names):
    features = names["Z"][:, 1:]
    prices = names["prices"]
    descent = SGDRegressor(alpha=0.5, eta0=0.001, tol=None, max_iter=300, random_state=0)
    exact = Ridge(alpha=0.5 * len(prices))
    descent.fit(features, prices)
    exact.fit(features, prices)
    assert descent.coef_ == approx(exact.coef_, rel=0.01)


def test_ten_mse_steps_at_half_the_rate_are_the_lessons_loop(names):
    w = np.zeros(2)
    b = 0.0
    for _ in range(10):
        w, b = mse_step(names["Z"][:, 1:], names["prices"], w, b, lr=0.25)
    assert [b, *w] == approx(names["theta"])


def test_a_weight_decay_beside_the_mse_is_a_lambda_of_half_m_times_it(names):
    features = names["Z"][:, 1:]
    prices = names["prices"]
    weight_decay = 0.5
    lr = 0.1
    w = np.zeros(2)
    b = 0.0
    for _ in range(300):
        moved, b = mse_step(features, prices, w, b, lr)
        w = moved - lr * weight_decay * w
    exact = Ridge(alpha=len(prices) * weight_decay / 2).fit(features, prices)
    assert w == approx(exact.coef_)
    assert says(17, "λ = m × `weight_decay` / 2")


def run_listing(names, old="", new=""):
    pytest.importorskip("torch")
    found = dict(names)
    exec(listing_with(17, "import torch").replace(old, new), found)
    return [found["model"].bias.item(), *found["model"].weight[0].tolist()]


def test_the_pytorch_listing_takes_the_same_steps_as_the_lessons_loop(names, capsys):
    assert run_listing(names) == approx(names["theta"], rel=1e-12)
    assert capsys.readouterr().out.strip() == str(names["theta"].round())


def test_without_zero_grad_pytorch_adds_up_the_gradients(names):
    Z = names["Z"]
    theta = np.zeros(3)
    slopes = np.zeros(3)
    for _ in range(10):
        slopes += Z.T @ (Z @ theta - names["prices"]) / len(Z)
        theta = theta - 0.5 * slopes
    assert run_listing(names, old="optimizer.zero_grad()") == approx(theta)


@pytest.mark.filterwarnings("ignore:Using a target size")
def test_with_flat_targets_pytorch_learns_only_the_mean(names):
    theta = run_listing(names, old=".reshape(-1, 1)")
    assert theta == approx([names["prices"].mean(), 0, 0], rel=0.01, abs=1e-6)


def test_no_cell_overwrites_a_function_that_the_learner_may_have_pasted(names):
    assert not {"cost", "gradient", "step", "prepare", "settle", "unscale"} & set(names)
