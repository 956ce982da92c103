"""Lesson 06: the ravine, and the ways to scale."""

import numpy as np
import pytest
from pytest import approx
from sklearn.preprocessing import StandardScaler

from lessons import data, labs, maths

from .course import after, caption, code_with, numbers, rings, says
from .reckoning import HOUSES, SALES, Bowl

x, y = SALES.features, SALES.y
SCALED = SALES.scaled()


def run(X, alpha):
    return maths.descend(lambda t: maths.step(X, y, t, alpha), np.zeros(3), 1000)


def test_raw_features_need_an_alpha_under_6e_7_and_then_never_price_a_bedroom():
    assert (SALES.limit, SALES.condition) == approx((6e-7, 5.5e7), rel=0.01)
    assert run(SALES.X, 1e-6).status == "diverged"
    assert abs(run(SALES.X, 5e-7).thetas[-1, 2]) < 1e-3 * abs(SALES.best[2])


def test_the_quoted_sizes_are_those_of_the_data():
    assert round(HOUSES.condition) == 43 and says(6, "about 43")
    assert round(SALES.condition, -6) == 55e6 and says(6, "55 million")
    assert round(SALES.best[2], -3) == -26_000 and says(6, "about −26,000")
    assert round(x[:, 1].mean()) == 3 and says(6, "adds about three")
    assert round(np.ptp(x[:, 0]) / x[:, 0].std()) == 6 and says(6, "about six times")


@pytest.mark.parametrize(("scaling", "bowl"), [(0, SALES), (100, SCALED)])
def test_the_labs_ends_are_the_raw_ravine_and_the_bowl_of_z_scores(scaling, bowl):
    said = caption("scaling", scaling=scaling)
    assert after("condition number", said) == approx(bowl.condition, rel=0.01)
    assert after("under", said) == approx(bowl.limit, rel=0.005)
    slowest = np.abs(1 - 0.9 * bowl.limit * bowl.curvatures).max()
    assert after("needs", said) == approx(np.log(0.01) / np.log(slowest), rel=0.03)


def test_as_the_ravine_opens_the_limit_rises_and_the_wait_falls():
    said = [caption("scaling", scaling=percent) for percent in range(0, 101, 20)]
    limits, waits = ([after(word, text) for text in said] for word in ("under", "needs"))
    assert limits == sorted(limits) and waits == sorted(waits, reverse=True)
    assert (waits[0] > 1e8, waits[-1], round(SCALED.condition)) == (True, 21, 6)
    assert says(6, "over a hundred million")


@pytest.mark.parametrize(("scaling", "bowl"), [(0, SALES), (100, SCALED)])
def test_the_contours_are_true_ellipses_of_the_cost_with_theta0_at_its_best(scaling, bowl):
    spread = np.cov(bowl.features.T)
    drawn = rings("scaling", scaling=scaling)
    # The longest rings are cut short far outside the picture, which is 280 points high.
    seen = [ring[np.abs(ring[:, 1]) < 280] for ring in drawn]
    heights = [np.sum(points @ spread * points, axis=1) for points in seen]
    assert len(heights) == 8
    for height in heights:
        assert len(height) > 10
        assert np.allclose(height, height[0], rtol=2e-3)


def test_scaling_leaves_the_lowest_cost_alone():
    Z = maths.with_ones(maths.standardize(x, x))
    assert maths.cost(Z, y, run(Z, 0.5).thetas[-1]) == approx(SALES.floor)


@pytest.mark.parametrize(
    ("method", "centre", "spread"),
    [
        ("÷ range", 0, np.ptp(x, axis=0)),
        ("− mean", x.mean(axis=0), 1),
        ("− mean, ÷ range", x.mean(axis=0), np.ptp(x, axis=0)),
        ("z-score", x.mean(axis=0), x.std(axis=0)),
    ],
)
def test_each_way_to_scale_follows_its_formula(method, centre, spread):
    values, said = (x - centre) / spread, caption("scalers", method)
    assert after("=", said) == approx(values[0, 0], rel=1e-3)
    assert after("condition number", said) == approx(Bowl(values, y).condition, rel=0.04)
    assert (np.abs(values).max() < 1.2) == ("range" in method)


def test_mean_normalisation_makes_04_of_1800_and_does_not_divide_by_the_mean():
    areas = [1800, 600, 0, 2000, 600]  # Their mean is 1,000, and their range 2,000.
    table = data.Table(np.column_stack([areas, [3.0, 1, 1, 5, 2]]), y[:5], ("a", "b"), "y")
    scalers = labs.scalers(table, method="− mean, ÷ range")
    assert [after("=", scalers.frame(row=row).caption) for row in (1, 2)] == [0.4, -0.2]
    assert says(6, "600 becomes −0.2")


def test_theta_comes_back_in_dollars_per_square_foot():
    theta = run(maths.with_ones(maths.standardize(x, x)), 0.5).thetas[-1]
    raw = maths.unscale(theta, x.mean(axis=0), x.std(axis=0))
    assert raw == approx(SALES.best)
    assert raw == approx([60851, 161.3, -26035], rel=3e-4)


def test_scaling_the_ones_fills_theta_with_nan():
    names = {"np": np, "maths": maths, "X": SALES.X, "y": y}
    exec(code_with(6, "X.std(axis=0)"), names)
    assert np.isnan(names["Z"][:, 0]).all()
    assert names["Z"][:, 1:] == approx(SCALED.features)
    assert np.isnan(names["theta"]).all()


def test_the_lesson_prints_the_same_areas_divided_by_each_spread(capsys):
    exec(code_with(6, "area_range"), {"features": x})
    *_, by_range, by_deviation = capsys.readouterr().out.replace("-", "−").splitlines()
    centred = StandardScaler(with_std=False).fit_transform(x)[:3, 0]
    assert numbers(by_range) == approx(centred / np.ptp(x[:, 0]), abs=0.005)
    assert numbers(by_deviation) == approx(SCALED.features[:3, 0], abs=0.005)


def test_new_houses_are_priced_rightly_only_by_the_training_statistics():
    new = np.array([[3000.0, 4], [4000, 5]])
    right = SALES.model.predict(new)
    assert SCALED.model.predict(maths.standardize(x, new)) == approx(right)
    assert (SCALED.model.predict(StandardScaler().fit_transform(new)) < 0.6 * right).all()
    assert 2e8 < SCALED.model.predict(new)[0] < 1e9 and says(6, "hundreds of millions")


def test_z_scores_leave_a_valley_that_depends_only_on_the_correlation():
    r = np.corrcoef(x.T)[0, 1]
    H = maths.hessian(maths.with_ones(maths.standardize(x, x)))
    assert maths.condition_number(H) == approx((1 + r) / (1 - r))
    assert np.diag(H) == approx(1)


def test_about_a_quarter_of_the_z_scores_lie_beyond_one():
    assert (np.abs(SALES.scaled().features) > 1).mean(axis=0) == approx(0.25, abs=0.03)
    assert says(6, "About a quarter")


def test_the_worked_cases_of_scaling_and_of_scaling_back():
    assert (round(x[:, 0].mean()), round(x[:, 0].std())) == (1680, 726)
    assert round(SCALED.best[1]) == 117_110 and round(SALES.best[1]) == 161
    assert says(6, "117,110 / 726, or about 161")
    assert maths.unscale(np.array([10.0, 6]), np.array([4]), np.array([2])) == approx([-2, 3])


def test_dividing_by_the_range_helps_more_than_subtracting_the_mean_and_z_scores_help_most():
    methods = ["− mean", "÷ range", "− mean, ÷ range", "z-score"]
    conditions = [after("condition number", caption("scalers", method)) for method in methods]
    assert conditions == sorted(conditions, reverse=True)


def test_the_labs_lowest_cost_is_the_same_at_every_scaling():
    for percent in (0, 48, 100):
        assert after("lowest J is", caption("scaling", scaling=percent)) == approx(
            SALES.floor, rel=2e-3
        )


def test_the_sum_in_the_caption_comes_out_as_written():
    for row in range(1, 31, 4):
        value, centre, spread, result = numbers(caption("scalers", row=row))[:4]
        last_digit = 10 ** (np.floor(np.log10(abs(result))) - 3)
        assert (value - centre) / spread == approx(result, abs=last_digit)
