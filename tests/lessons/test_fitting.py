"""`fit` against certified values, exact arithmetic and scikit-learn."""

from fractions import Fraction
from itertools import count, product
from math import comb

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression

from lessons import data
from lessons.fitting import fit, progress
from tests import ROOT

REFERENCE = ROOT.parent / "shared/reference"
NIST = ["Filip", "Longley", "Norris", "Pontius", *(f"Wampler{k}" for k in range(1, 6))]
PROMISED = {"normal": 1e-7, "batch": 1e-7, "sgd": 1e-4}
needs_reference = pytest.mark.skipif(
    not REFERENCE.exists(), reason="the reference data is not here"
)
each_method = pytest.mark.parametrize("method", PROMISED)


def problem(m=60, n=3, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, n))
    return X, 4 + X @ np.arange(1, n + 1) + random.normal(size=m)


def exact(X, y):
    """The normal equation, by elimination in fractions: no round-off at all."""
    rows = np.frompyfunc(Fraction, 1, 1)(np.c_[np.ones(len(y)), X, y])
    system = rows[:, :-1].T @ rows
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def nist(name):
    lines = (REFERENCE / f"nist/{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[30:60] if line.strip().startswith("B")]
    rows = np.loadtxt(lines[60:])
    X = rows[:, 1:] ** np.arange(1, len(certified)) if rows.shape[1] == 2 else rows[:, 1:]
    return X, rows[:, 0], certified


def assert_right(X, y, method, expected):
    result = fit(X, y, method)
    assert result.status == "converged"
    assert_allclose(result.theta, expected, rtol=PROMISED[method])
    return result


def assert_right_or_says_why_not(X, y, method, expected):
    result = fit(X, y, method)
    if result.status == "converged":
        assert_allclose(result.theta, expected, rtol=PROMISED[method])
    else:
        assert result.status == "out of steps"
        assert "nearly collinear: column" in result.notes[-1]


@needs_reference
@pytest.mark.parametrize("name", NIST)
def test_normal_gets_seven_digits_of_nist_in_any_row_order(name):
    X, y, certified = nist(name)
    for order in np.arange(len(y)), np.random.default_rng(0).permutation(len(y)):
        assert_right(X[order], y[order], "normal", certified)


@needs_reference
@pytest.mark.parametrize("method", ["batch", "sgd"])
@pytest.mark.parametrize("name", NIST)
def test_descent_on_nist_is_right_or_says_why_not(name, method):
    X, y, certified = nist(name)
    assert_right_or_says_why_not(X, y, method, certified)


def polynomial_with_known_fit(x, theta, noise):
    """Powers of evenly spaced whole numbers, and a y whose best fit is exactly theta.

    The noise is the weights of a high difference (1, -4, 6, -4, 1 is the fourth). Such a difference
    of a polynomial of lower degree is zero, so the noise is at right angles to every column.
    """
    degree = len(theta) - 1
    powers = np.array([[value**power for power in range(degree + 1)] for value in x], dtype=object)
    errors = np.array([(-1) ** k * comb(len(x) - 1, k) for k in range(len(x))], dtype=object)
    y = powers @ theta + noise * errors
    assert max(abs(y).max(), powers.max()) < 2**53  # so that floats hold every number exactly
    return powers[:, 1:].astype(float), y.astype(float)


# Each is hard in the way that one of NIST's problems is, and needs no file.
BY_FORMULA = {
    "a perfect quintic": (range(21), [1, 1, 1, 1, 1, 1], 0),
    "a quintic under noise": (range(21), [1, 1, 1, 1, 1, 1], 1),
    "a quintic under a hundred times the noise": (range(21), [1, 1, 1, 1, 1, 1], 100),
    "coefficients of unlike sizes": (range(21), [10**5, 10**4, 10**3, 100, 10, 1], 0),
    "a parabola in the millions": (range(150_000, 3_000_001, 150_000), [10**9, 10**6, -1], 10),
    "a parabola in calendar years": (range(1947, 1963), [-3_000_000, 1800, -1], 1),
    "degree ten": (range(-25, -8), [10**k for k in range(10, -1, -1)], 1),
}


@pytest.mark.parametrize("name", BY_FORMULA)
def test_normal_gets_seven_digits_of_a_hard_polynomial_in_any_row_order(name):
    x, theta, noise = BY_FORMULA[name]
    X, y = polynomial_with_known_fit(x, theta, noise)
    for order in np.arange(len(y)), np.random.default_rng(0).permutation(len(y)):
        assert_right(X[order], y[order], "normal", theta)


@pytest.mark.parametrize("method", ["batch", "sgd"])
@pytest.mark.parametrize("name", BY_FORMULA)
def test_descent_on_a_hard_polynomial_is_right_or_says_why_not(name, method):
    x, theta, noise = BY_FORMULA[name]
    assert_right_or_says_why_not(*polynomial_with_known_fit(x, theta, noise), method, theta)


@needs_reference
def test_descent_gives_the_published_portland_fits():
    rows = np.loadtxt(REFERENCE / "tables/ex1data2.txt", delimiter=",")
    X, y = rows[:, :2], rows[:, 2] / 1000
    assert repr(fit(X[:, 0], y, "batch")).startswith("θ = (71.27, 0.1345): converged")
    assert repr(fit(X, y, "batch")).startswith("θ = (89.6, 0.1392, -8.738): converged")
    least = np.mean((LinearRegression().fit(X, y).predict(X) - y) ** 2)
    assert np.mean((fit(X, y, "sgd").predict(X) - y) ** 2) < 1.01 * least


@needs_reference
@each_method
@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("winequality-red.csv", {"sep": ";"}),
        ("Advertising.csv", {}),
        ("penguins.csv", {}),
        ("auto-mpg.data", {"sep": r"\s+", "header": None, "na_values": "?"}),
        ("AirQualityUCI.csv", {"sep": ";", "decimal": ",", "usecols": range(2, 15)}),
    ],
)
def test_homework_tables_converge_with_every_numeric_column(file, options, method):
    table = pd.read_csv(REFERENCE / "tables" / file, **options).select_dtypes("number").dropna()
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    assert_right(X, y, method, np.linalg.lstsq(np.c_[np.ones(len(y)), X], y)[0])


@each_method
@pytest.mark.parametrize("load", [data.sacramento, data.houses, data.cars, data.diamonds])
def test_the_shipped_data_converges_to_scikit_learns_answer(load, method):
    table = load()
    peer = LinearRegression().fit(table.X, table.y)
    result = assert_right(table.X, table.y, method, [peer.intercept_, *peer.coef_])
    assert_allclose(result.predict(table.X), peer.predict(table.X), atol=1e-3 * table.y.std())
    assert result.notes == ()


@pytest.mark.parametrize("own", [1, 0.3, 0.1, 1e-2, 1e-3, 1e-5, 1e-7, 1e-10])
@settings(derandomize=True, deadline=None, database=None, max_examples=3)
@given(
    seed=st.integers(0, 10**6),
    offset=st.sampled_from([0, 10, 1e3]),
    noise=st.sampled_from([1e-4, 1, 100]),
)
def test_converged_is_never_said_of_a_wrong_theta(own, seed, offset, noise):
    random = np.random.default_rng(seed)
    X = own * random.standard_t(3, (25, 3)) + random.normal(size=(25, 1)) + offset
    y = 1 + X @ random.normal(size=3) + noise * random.normal(size=25)
    truth = exact(X, y)
    for method in PROMISED:
        result = fit(X, y, method)
        if result.status == "converged":
            assert_allclose(result.theta, truth, rtol=PROMISED[method], atol=1e-9 * y.std())
        else:
            assert result.status == "out of steps" and result.notes and own < 0.3


def test_a_large_ill_conditioned_table_keeps_its_digits():
    x = np.tile(np.arange(21.0), 500)[:, None]
    X = x ** np.arange(1, 6)
    assert_right(X, 1 + X.sum(axis=1), "normal", np.ones(6))


def test_normal_owns_up_when_round_off_may_decide_the_answer():
    X, y = problem()
    result = fit(np.c_[X[:, :2], X[:, 0] + 1e-13 * X[:, 2]], y - 3 * X[:, 2], names=list("abc"))
    assert result.status == "out of steps"
    assert "Round-off" in result.notes[0] and "'a', 'c'." in result.notes[0]


@each_method
@pytest.mark.parametrize(
    ("x_units", "y_unit"), [([1e-200, 1, 1e200], 1), (1e-170, 1e-190), (1, 1e250)]
)
def test_units_change_neither_the_answer_nor_the_steps(x_units, y_unit, method):
    X, y = problem()
    result = assert_right(X * x_units, y * y_unit, method, exact(X * x_units, y * y_unit))
    assert result.steps == fit(X, y, method).steps


@each_method
@pytest.mark.parametrize("offset", [1e6, 1e9, 1e13])
def test_a_huge_offset_costs_no_accuracy(offset, method):
    X, y = problem()
    X += offset
    result = assert_right(X, y, method, exact(X, y))
    near = X - offset
    assert_allclose(result.predict(X), LinearRegression().fit(near, y).predict(near), atol=1e-3)


@each_method
def test_a_constant_y_and_a_perfect_fit_converge_and_show_clean_zeros(method):
    X, _ = problem()
    assert_right(X, np.full(60, 0.1), method, [0.1, 0, 0, 0])
    assert repr(fit(X, X @ [2, 0, -3], method)).startswith("θ = (0, 2, 0, -3): converged")


@each_method
def test_collinear_and_constant_columns_are_named_and_predictions_stay_right(method):
    X, y = problem()
    flat = np.where(X[:, 1] > 0, 0.3, 0.1 + 0.2)
    wide = np.c_[flat, np.zeros(60), X, X[:, 0] + 273.15]
    result = fit(wide, y, method, names=["flat", "none", "°C", "wind", "rain", "K"])
    assert result.status == "converged"
    assert_allclose(result.predict(wide), LinearRegression().fit(X, y).predict(X), atol=1e-3)
    assert result.notes[0].endswith(": 'flat', 'none'.")
    assert result.notes[1].startswith("Collinear: '°C', 'K'.")
    assert_array_equal(result.theta[1:3], 0)


@pytest.mark.parametrize(("m", "method"), [*product([20, 6000], PROMISED), (1_000_000, "normal")])
def test_a_full_set_of_indicator_columns_predicts_each_groups_mean(m, method):
    _, y = problem(m, n=1)
    group = np.arange(m) % 7 % 3
    result = fit(np.eye(3)[group], y, method)
    assert_allclose(result.predict(np.eye(3)), [y[group == g].mean() for g in range(3)], rtol=1e-4)
    assert result.notes[0].startswith("Collinear: column 0, column 1, column 2.")


@each_method
@pytest.mark.parametrize("m", [1, 2, 5])
def test_fewer_rows_than_columns_are_fitted_exactly_with_a_note(m, method):
    X, y = problem(m, n=8)
    result = fit(X, y, method)
    assert result.status == "converged"
    assert_allclose(result.predict(X), y, rtol=1e-4)
    assert f"parameters (9) than rows ({m})" in result.notes[0]
    assert "column 7" in result.notes[1]


def test_a_note_lists_thirty_columns_and_counts_the_rest():
    assert "column 29 and 70 more." in fit(*problem(m=5, n=100)).notes[1]


@each_method
def test_a_fit_repeats_exactly_and_leaves_its_input_alone(method):
    X, y = problem()
    X.flags.writeable = y.flags.writeable = False
    assert_array_equal(fit(X, y, method).theta, fit(X, y, method).theta)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([1, 2, 4], [3, 5, 9]),
        ([[1], [2], [4]], [[3], [5], [9]]),
        (np.array([60, 120, 100], dtype=np.uint8), np.array([121, 241, 201], dtype=np.float32)),
        (pd.Series([1, 2, 4], dtype="Int64"), pd.Series([3, 5, 9], index=[7, 8, 9])),
        (pd.DataFrame({"x": [True, False]}), pd.DataFrame({"y": [3, 1]})),
    ],
)
def test_lists_integers_and_pandas_objects_work(X, y):
    assert_allclose(assert_right(X, y, "normal", [1, 2]).predict(X), np.ravel(y))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2], [3, np.nan]], [1, 2], "X has 'nan' in row 1, column 1"),
        ([1, 2], [-np.inf, 2], "y has '-inf' in row 0"),
        ([1, None], [1, 2], "'None' in row 1"),
        ([1, 1e305], [1, 2], "row 1.*between"),
        (np.ma.array([1, 2], mask=[0, 1]), [1, 2], "row 1"),
        (
            pd.DataFrame({"a": [1, 2], "town": ["7", "Ely"]}),
            [1, 2],
            "'Ely' in row 1, column 'town'",
        ),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None])}), [1, 2], "row 1, column 'b'"),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[1, 0]), "different orders"),
        ([], [], "X has no rows"),
        ([[], []], [1, 2], "X has no columns"),
        ([1, 2, 3], [1, 2], "X has 3 rows, but y has 2"),
        ([1, 2], [[1, 2], [3, 4]], "y has 2 columns"),
        ([[1, 2], [3]], [1, 2], "rows of X differ"),
        ([1j, 2], [1, 2], "real numbers"),
        ("houses.csv", [1], "list or a table"),
        (np.zeros((1, 2001)), [1], "over 2,000 columns"),
        ([0, 1e-200], [0, 1e200], "Change the units"),
        ([0, 1e200], [0, 1e-200], "Change the units"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_place(X, y, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y)


def test_a_wrong_method_or_number_of_names_is_refused():
    with pytest.raises(ValueError, match=r"no method 'SGD'.*\"sgd\""):
        fit(*problem(), method="SGD")
    with pytest.raises(ValueError, match="3 columns but 2 names"):
        fit(*problem(), names=["a", "b"])


@pytest.mark.parametrize("five", [5, 5.0, np.float64(5), np.array(5), [5], [[5]]])
def test_predict_takes_a_lone_number_when_there_is_one_feature(five):
    predictions = fit([1, 2, 4], [3, 5, 9]).predict(five)
    assert predictions.tolist() == [pytest.approx(11)]


def test_predict_matches_pandas_columns_by_name_and_checks_its_input():
    X, y = problem()
    frame, expected = pd.DataFrame(X, columns=list("abc")), LinearRegression().fit(X, y).predict(X)
    result = fit(frame, y)
    assert_allclose(result.predict(frame[list("cab")].assign(town="Ely")), expected)
    assert_allclose(result.predict(frame[list("cab")].iloc[5]), expected[5:6])
    assert_allclose(result.predict(list(X[5])), expected[5:6])
    for rows, message in [
        (frame.rename(columns={"b": "B"}), "one column named 'b'"),
        (frame[list("abcc")], "one column named 'c'"),
        (X[:, :2], "2 columns, but the fit needs 3"),
        (5, "1 column, but the fit needs 3"),
        ([[1, np.nan, 3]], "row 0, column 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            result.predict(rows)


@each_method
def test_progress_shows_only_once_a_second_has_passed(method, monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    fit(*problem(), method)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "monotonic", count().__next__)
    fit(*problem(m=3000), method)
    assert "reading row 1,536 of 3,000" in capsys.readouterr().err


def test_an_interrupt_wipes_the_progress_line(monkeypatch, capsys):
    ticks = iter(range(5))

    def clock():
        if (now := next(ticks, None)) is None:
            raise KeyboardInterrupt
        return now

    monkeypatch.setattr(progress, "monotonic", clock)
    with pytest.raises(KeyboardInterrupt):
        fit(*problem(m=3000))
    *lines, last, after = capsys.readouterr().err.split("\r")
    assert "Fitting" in lines[-1] and last.isspace() and not after
