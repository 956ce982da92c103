"""What hints, solutions, source and results show."""

import html
import re

import matplotlib.pyplot as plt
import pytest

from lessons import check, hints, maths, source, yours_or_ours
from lessons.exercises import NAMES

RIGHT_COST = "return np.mean((X @ theta - y) ** 2) / 2"


def text_of(page):
    return html.unescape(re.sub("<.*?>", "", page))


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_pasted_from_the_hints_passes(cell, name):
    code = text_of(hints(name)._repr_html_().split("Solution</summary>")[1])
    result = check(name, cell(code)[name])
    assert result.passed
    assert "Take care" not in result.message


def test_each_hint_is_closed_inside_the_one_before():
    for name in NAMES:
        tags = re.findall("</?details.*?>", hints(name)._repr_html_())
        assert tags in (["<details>"] * depth + ["</details>"] * depth for depth in (3, 4)), name
    assert repr(hints("cost")) == "Hints for cost: open this notebook in Jupyter to read them."


def test_source_keeps_comments_and_defaults_and_drops_annotations():
    shown = source(maths.standardize, maths.momentum_step, maths.plain)
    assert "def momentum_step(theta, velocity, grad, alpha, beta):\n" in repr(shown)
    assert "def plain(slope, alpha, decay=0):\n" in repr(shown)
    assert "# There is no spread" in repr(shown)
    assert text_of(shown._repr_html_()).strip() == repr(shown)
    assert "<style" not in shown._repr_html_()


def test_source_imports_only_what_it_does_not_show():
    assert repr(source(maths.step)).startswith("from lessons.maths import gradient\n")
    assert "import" not in repr(source(maths.gradient, maths.step))


def test_a_learners_text_stays_text():
    def cost(X, y, theta):
        raise ValueError("<img src=x>")

    page = check("cost", cost)._repr_html_()
    assert "<img" not in page
    assert "&lt;img src=x&gt;" in page


@pytest.mark.parametrize("ask", [hints, lambda name: check(name, maths.cost)])
def test_an_unknown_name_is_refused_with_the_nearest(ask):
    with pytest.raises(ValueError, match=r"Try: standardize\."):
        ask("standardise")


def test_a_result_in_place_of_the_function_is_refused():
    with pytest.raises(ValueError, match="no brackets"):
        check("cost", 3.75)


def test_source_drops_the_annotations_of_inner_functions_too():
    assert "Array" not in repr(source(maths.adam))
    assert "    def update(theta):\n" in repr(source(maths.adam))


@pytest.mark.parametrize(
    "ending", ["return maths.cost(X, y, theta)", "return y[0]", "return 1 / 0"]
)
def test_the_first_lines_that_a_function_printed_are_shown_once(cell, capsys, ending):
    loop = "for i in range(99):\n        print('<i>', i, len(y))"
    code = f"def cost(X, y, theta):\n    {loop}\n    {ending}"
    result = check("cost", cell(code)["cost"])
    assert "it printed:\n    <i> 0 4\n    <i> 1 4\n" in result.message
    assert result.message.count("<i>") == 8
    assert "<i>" not in result._repr_html_()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("body", "attempted", "passed"),
    [("...", False, False), ("return 1", True, False), (RIGHT_COST, True, True)],
)
def test_a_cells_output_says_how_far_the_exercise_has_got(shell, cell, body, attempted, passed):
    result = check("cost", cell(f"def cost(X, y, theta):\n    {body}")["cost"])
    forms, metadata = shell.display_formatter.format(result)
    assert set(forms) == {"text/plain", "text/html"}
    assert metadata == {"check": {"name": "cost", "attempted": attempted, "passed": passed}}


@pytest.mark.parametrize(
    ("above", "outcome"),
    [
        ("", "not attempted yet"),
        ("cost = 3.75", "not attempted yet"),
        ("def cost(X, y, theta): return 1", "not right yet"),
        (f"def cost(X, y, theta): {RIGHT_COST}", "passed"),
    ],
)
def test_with_no_function_the_name_is_looked_up_in_the_notebook(cell, above, outcome):
    names = cell(f"from lessons import check\n{above}\nresult = check('cost')")
    assert names["result"].message.startswith(f"cost: {outcome}.")


@pytest.mark.parametrize(
    ("ending", "is_used"),
    [
        (RIGHT_COST, True),
        ("return 1", False),
        ("raise NotImplementedError", False),
        ("y[99]", False),
    ],
)
def test_yours_or_ours_says_whose_function_it_gives_and_no_more(cell, capsys, ending, is_used):
    yours = cell(f"def cost(X, y, theta):\n    print(y)\n    plt.plot(y)\n    {ending}")["cost"]
    assert yours_or_ours("cost", yours) is (yours if is_used else maths.cost)
    ours = "Using the course's cost, until yours passes its check.\n"
    assert capsys.readouterr().out == ("Using your cost.\n" if is_used else ours)
    assert plt.get_fignums() == []
