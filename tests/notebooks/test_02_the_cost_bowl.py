"""Lesson 02: a parabola, a bowl of ellipses, and one bottom."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

from lessons import maths

from .course import after, caption, numbers, rings, says, settings, stops
from .reckoning import HOUSES, Bowl

X, y = HOUSES.X, HOUSES.y


def test_one_parameter_gives_the_parabola_of_the_formula():
    x = X[:, 1]
    a, b, c = x @ x / 100, x @ y / 50, y @ y / 100
    for slope in (-30, 60, 150, 300):
        assert maths.cost(X, y, np.array([0, slope])) == approx(a * slope**2 - b * slope + c)
    assert settings("parabola", "The bottom")["theta1"] == approx(b / (2 * a), abs=1)


def test_twice_as_far_from_the_best_slope_is_four_times_as_high():
    assert {200, 250} <= set(stops("parabola", "theta1"))
    near, far = (after("and J is", caption("parabola", theta1=slope)) for slope in (200, 250))
    assert far / near == approx(4, rel=0.02)
    assert settings("parabola", "The bottom")["theta1"] == 150
    assert says(2, "which is near 150")


def test_every_straight_walk_is_a_parabola_that_opens_upward():
    for start, way in np.random.default_rng(0).normal(0, 100, (50, 2, 2)):
        bends = np.diff([maths.cost(X, y, start + t * way) for t in range(6)], 2)
        assert bends == approx(np.mean((X @ way) ** 2))


def test_a_local_search_from_any_start_finds_the_one_bottom():
    for start in np.random.default_rng(0).normal(0, 1000, (20, 2)):
        assert minimize(lambda t: maths.cost(X, y, t), start).x == approx(HOUSES.best, abs=0.01)


def test_the_red_ring_is_a_contour():
    (ring,) = rings("contour_map")
    heights = HOUSES.excess(HOUSES.best + ring)
    assert heights == approx(heights[0], rel=1e-3)


def test_equally_far_from_the_star_across_is_worse_than_along_by_the_condition_number():
    presets = "Along the valley", "As far, but across it"
    along, across = (np.array([*settings("contour_map", p).values()]) for p in presets)
    distances = np.linalg.norm([along - HOUSES.best, across - HOUSES.best], axis=1)
    assert distances[0] == approx(distances[1], rel=0.02)
    gaps = [after("J =", caption("contour_map", p)) - HOUSES.floor for p in presets]
    assert gaps[1] / gaps[0] == approx(HOUSES.condition, rel=0.03)


def test_along_the_valley_the_line_turns_about_a_point_among_the_houses():
    theta = np.array([*settings("contour_map", "Along the valley").values()])
    change = theta - HOUSES.best
    assert change[0] < 0 < change[1]
    assert np.quantile(X[:, 1], 0.25) < -change[0] / change[1] < np.quantile(X[:, 1], 0.9)


def points_of(preset):
    points = np.array(settings("drag_a_house", preset)["points"])
    return Bowl(points[:, :1], points[:, 1])


def test_one_outlier_among_eight_flattens_the_line():
    first, odd = points_of(None), points_of("An outlier")
    assert (len(odd.y), np.sum(first.y != odd.y)) == (8, 1)
    assert numbers(caption("drag_a_house", "An outlier"))[:2] == approx(odd.best, rel=5e-3)
    assert abs(odd.best[1]) < first.best[1] / 5


def test_a_house_that_moves_sideways_changes_the_bowls_shape():
    points = np.array(settings("drag_a_house")["points"])
    points[0, 0] += 1
    assert "moved, and its shape has changed" in caption("drag_a_house", points=points.tolist())


@pytest.mark.parametrize("house", range(8))
def test_a_drag_straight_up_that_wobbles_by_two_pixels_leaves_the_shape_alone(house):
    points = np.array(settings("drag_a_house")["points"])
    points[house] += [0.025, 150]  # The panel has about 90 pixels for each unit of area.
    assert "moved, but its shape looks the same" in caption("drag_a_house", points=points.tolist())


def test_prices_move_the_ellipses_but_do_not_change_their_shape():
    for ring in rings("drag_a_house", **settings("drag_a_house", "An outlier")):
        heights = points_of(None).excess(points_of(None).best + ring)
        assert heights == approx(heights[0], rel=1e-2)
    assert "moved, but its shape looks the same" in caption("drag_a_house", "An outlier")


def test_bunched_areas_make_a_longer_valley():
    assert points_of("Bunched together").condition > 5 * points_of(None).condition
    assert "stayed in its place, but its shape has" in caption("drag_a_house", "Bunched together")


def test_a_surface_has_a_row_for_each_slope_and_a_column_for_each_intercept():
    expected = [[HOUSES.cost([theta0, theta1]) for theta0 in (0, 50, 100)] for theta1 in (100, 150)]
    assert maths.cost_surface(X, y, [0, 50, 100], [100, 150]) == approx(np.array(expected))


def test_a_grid_for_ten_parameters_takes_three_million_years():
    seconds_in_a_year = 365.25 * 24 * 3600
    assert round(100**10 / 1e6 / seconds_in_a_year / 1e6) == 3
    assert says(2, "10²⁰") and says(2, "3 million years")


def test_when_only_a_price_moves_the_innermost_ring_keeps_its_size():
    before, now = (
        rings("drag_a_house", **settings("drag_a_house", preset))[-1]
        for preset in (None, "An outlier")
    )
    assert now == approx(before, abs=0.05)
