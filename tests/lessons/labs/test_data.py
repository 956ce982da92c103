"""The labs on tables other than their own."""

import re
from itertools import product

import numpy as np
import pytest

from lessons import data, labs
from lessons.data import Table
from lessons.labs.problem import line_problem
from tests.lessons.labs.awkward import NAMES, table, tables
from tests.lessons.labs.sweep import LABS, WITH_DATA, sweep, words

TABLES = tables()
CURVES = ["overfitting", "learning_curve", "ridge", "early_stopping"]
REFUSALS = {("three rows", name): "at least 9 rows, and the table has 3" for name in CURVES}
for name in ("scaling", "scalers"):
    REFUSALS["negative, after a constant", name] = "Every row has the same first"
    REFUSALS["repeated and collinear", name] = "collinear with first"


def texts(lab):
    return [word.text for word in words(lab.spec["backdrop"] + lab.frame().svg)]


# Each of these is a milder form, or the mirror, of another table. They try only the code that
# labs share, so one lab for each way of reading a table is enough.
VARIANTS = ["tiny, with wide names", "far from zero", "0 or 1"]
ONE_OF_EACH_KIND = ["learning_rate", "overfitting", "scaling", "race", "scatter", "residuals"]
CASES = [
    (name, kind)
    for name, kind in product(WITH_DATA, TABLES)
    if kind not in VARIANTS or name in ONE_OF_EACH_KIND
]


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_an_awkward_table_is_drawn_soundly_or_refused_with_the_reason(name, kind):
    if (kind, name) in REFUSALS:
        with pytest.raises(ValueError, match=REFUSALS[kind, name]):
            LABS[name](TABLES[kind])
    else:
        assert sweep(LABS[name](TABLES[kind])) == {}


@pytest.fixture(scope="module")
def large():
    x, other, noise = np.random.default_rng(0).normal(size=(3, 100_000))
    return table(x, x + noise, other)


@pytest.mark.parametrize("name", WITH_DATA)
def test_many_rows_are_sampled_and_the_caption_says_so(name, large):
    first = LABS[name](large).spec
    assert re.search("sample of the (100,000 )?rows", first["frame"]["caption"])
    assert len(first["backdrop"] + first["frame"]["svg"]) < 150_000


def test_a_learners_function_is_given_only_the_sample(large):
    sizes = set()
    labs.descent(large, step=lambda X, y, theta, alpha: sizes.add(len(y)) or theta)
    assert 300 <= max(sizes) <= 304


def test_a_scatter_shows_one_stray_value_among_many_and_counts_every_row():
    x = np.append(np.random.default_rng(0).uniform(1, 2, 5000), -999)
    y = np.abs(x) % 3
    lab = labs.scatter(table(x, y))
    assert "−1,000" in texts(lab)  # The axis reaches it.
    assert f"explains {np.corrcoef(x, y)[0, 1] ** 2:.0%}" in lab.frame().caption


@pytest.mark.parametrize("kind", TABLES)
def test_an_axis_label_is_the_formula_for_what_is_drawn(kind):
    given = TABLES[kind]
    p, first = line_problem(given), int(kind.endswith("constant"))
    columns = (given.features[first], given.X[:, first]), (given.target, given.y)
    for (name, raw), label, drawn in zip(columns, (p.xlabel, p.ylabel), (p.x, p.y), strict=True):
        formula = re.sub("10(?=[⁻¹²³⁴⁵⁶⁷⁸⁹])", "10**", label.replace(name, "raw"))
        python = formula.translate(str.maketrans("÷×−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "/*--0123456789", ","))
        assert eval(python, {"raw": raw}) == pytest.approx(drawn)
        assert drawn.std() > np.abs(drawn).max() / 50  # so the points spread across the panel


def test_ticks_differ_where_the_values_share_their_first_digits():
    lab = labs.scatter(TABLES["far from zero"])
    upright, along = (
        [w.text for w in words(svg)] for svg in (lab.spec["backdrop"], lab.frame().svg)
    )
    assert upright[:5] == ["0", "0.5", "1", "1.5", "(target − 100000005) ÷ 10"]
    assert along[:5] == ["0", "2", "4", "6", "(first − 1700000002)"]


def test_a_label_that_is_a_difference_is_bracketed_before_it_is_scaled():
    shown = texts(labs.residuals(table([1, 2, 4, 3], [2e-13, 3e-13, 9e-13, 1e-13])))
    assert any(text.startswith("(actual − predicted) × 10") for text in shown)


def test_the_lowest_cost_in_a_caption_is_that_of_polyfit():
    cars = data.cars()
    squares = np.polyfit(cars.X[:, 0], cars.y, 1, full=True)[1][0]
    assert f"possible is {squares / 2 / 392:.4g}." in labs.learning_rate(cars).frame().caption


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("learning_rate", "the lowest possible is 0."),
        ("unseen_houses", "is 0 on the training set, and 0 on the test set."),
        ("residuals", "has an RMSE of 0."),
        ("overfitting", "training RMSE of 0 and a held-out RMSE of 0."),
        ("clouds", "The lowest J is almost 0"),
        ("race", "The lowest J is almost 0"),
    ],
)
def test_a_perfect_fit_is_not_described_by_its_round_off(name, said):
    assert said in LABS[name](TABLES["perfect"]).frame().caption


def test_an_outlying_row_does_not_make_the_fixed_stochastic_run_diverge():
    caption = labs.last_iterate(TABLES["one 1 in each"]).frame().caption
    assert float(re.search(r"costs ([\d.]+)% more than", caption)[1]) < 100


def test_a_collinear_column_does_not_slow_the_batch_runner():
    assert "Batch descent arrives" in labs.race(TABLES["repeated and collinear"]).frame().caption


def test_scaling_passes_over_a_column_that_is_a_copy():
    x, other, y = np.random.default_rng(0).normal(size=(3, 30))
    lab = labs.scaling(Table(np.column_stack([x, 2 * x, other]), y, ("a", "copy", "b"), "y"))
    assert "θ₂, for b" in texts(lab)


@pytest.mark.parametrize("text", NAMES[:4])
def test_a_name_is_written_as_it_is(text):
    named = table([1, 2, 4, 3], [2, 3, 9, 5], names=(text, "other", text))
    for lab, times in [(labs.fit_a_line(named), 2), (labs.scatter(named), 3)]:
        assert sum(shown.startswith(text[:10]) for shown in texts(lab)) == times
        assert text in lab.frame().caption
        assert "<img" not in lab.spec["backdrop"] + lab.frame().svg


@pytest.mark.parametrize("name", ["descent", "overfitting", "scaling", "race", "scatter"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("houses.csv", "must be a table"),
        (np.ones((5, 2)), "must be a table"),
        (table([1, np.nan, 3], [1, 2, 4]), "'nan' in row 1, column 'first'"),
        (table([1, 2, 3], [1, 2]), "3 rows, but y has 2"),
        (table([], []), "no rows"),
        (table([1, 2, 3], [1e200, 0, 1]), "target is too large"),
    ],
)
def test_bad_data_is_refused_with_the_cause(name, bad, cause):
    with pytest.raises(ValueError, match=cause):
        LABS[name](bad)


def test_a_constant_target_can_be_looked_at_but_not_descended():
    level = table([1, 2, 3, 4], [5, 5, 5, 5])
    assert sweep(labs.scatter(level)) == sweep(labs.residuals(level)) == {}
    with pytest.raises(ValueError, match="Every row has the same target"):
        labs.descent(level)


@pytest.mark.parametrize(("m", "held"), [(2, 1), (3, 1), (8, 2), (101, 25)])
def test_a_split_uses_each_row_once_and_leaves_neither_part_empty(m, held):
    parts = table(range(m), range(m)).split()
    assert len(parts[1].y) == held
    assert sorted(np.concatenate([part.y for part in parts])) == list(range(m))


@pytest.mark.parametrize(("m", "share"), [(1, 0.25), (10, 0), (10, 25), (10, np.nan)])
def test_an_impossible_split_is_refused(m, share):
    with pytest.raises(ValueError, match="between 0 and 1"):
        table(range(m), range(m)).split(share)
