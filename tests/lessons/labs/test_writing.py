"""Labs written as the guide teaches, and the learner's functions inside them."""

import re
import sys

import numpy as np
import pytest
from matplotlib.lines import Line2D

from lessons import data, labs, maths
from lessons.live import Plan, lab, learners_function
from tests import ROOT
from tests.lessons.labs.sweep import sweep

GUIDE = (ROOT / "docs/writing-a-lab.md").read_text(encoding="utf-8")
PLAIN, WITH_PANELS = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
RIGHT, WRONG = "passes its check", "is not right yet"


@pytest.fixture
def cell(monkeypatch):
    """Runs code as a notebook's cell does, and gives the notebook's names."""
    notebook = type(sys)("__main__")
    monkeypatch.setitem(sys.modules, "__main__", notebook)

    def run(code):
        exec(f"from lessons import labs, maths\n{code}", vars(notebook))
        return notebook

    return run


def test_the_guides_example_can_be_pasted_twice_and_both_labs_move(cell):
    made = [cell(PLAIN).two_valleys() for _ in range(2)]
    for each in made:
        assert each.frame(steps=3).svg != each.frame(steps=4).svg
        assert not each.spec["sealed"]


def test_the_guides_example_with_panels_is_sound_on_any_table_and_with_a_function(cell):
    one_step = cell(WITH_PANELS).one_step
    assert sweep(one_step(), thorough=True) == sweep(one_step(data.cars())) == {}
    assert "gives the right answer" in one_step(step=maths.step).frame().caption


def test_a_lab_follows_a_function_that_is_edited(cell):
    cell("def step(X, y, theta, alpha): ...")
    made = cell("made = labs.descent(step=step)").made
    assert made.awaits_function
    cell("def step(X, y, theta, alpha): return maths.step(X, y, theta, alpha)")
    assert RIGHT in made.frame().caption
    cell("step = lambda X, y, theta, alpha: maths.step(X, y, theta, -alpha)")
    assert WRONG in made.frame().caption
    cell("for step in range(3): pass")
    assert WRONG in made.frame().caption


def test_a_lab_keeps_its_function_when_another_name_for_it_changes(cell):
    cell("def mine(X, y, theta, alpha): return maths.step(X, y, theta, alpha)")
    made = cell("other = mine; made = labs.descent(step=mine)").made
    cell("other = lambda *given: 0")
    assert "The function mine passes the check for step." in made.frame().caption


def test_a_start_may_lie_off_the_map_and_the_picture_says_so():
    frame = labs.descent(theta0=-5000, steps=0).frame()
    assert "(−5000, 0)" in frame.caption
    assert "the start is off this map" in frame.svg


def test_a_badly_made_lab_is_refused_with_the_cause():
    def described(plan):
        def make():
            """A picture."""
            return plan

        return lab(controls=["a"])(make)

    with pytest.raises(ValueError, match="docstring"):
        lab(controls=[])(lambda: None)
    with pytest.raises(ValueError, match="return Plan"):
        described(None)()
    with pytest.raises(ValueError, match="Add the control 'b'"):
        described(Plan(None, str, {"b": None}))()
    with pytest.raises(ValueError, match="notes must be a list"):
        described(Plan(None, str, {"a": None}, notes="One sentence."))()


def test_a_frame_of_a_misspelt_control_names_the_real_ones(cell):
    with pytest.raises(ValueError, match=r"no control 'step'\. It has start, alpha, steps"):
        cell(PLAIN).two_valleys().frame(step=3)


def test_a_path_on_the_map_may_be_a_plain_list(cell):
    with_a_list = WITH_PANELS.replace("cost_map.path(thetas)", "cost_map.path(thetas.tolist())")
    assert with_a_list != WITH_PANELS
    assert "step 1" in cell(with_a_list).one_step().frame().svg


def test_a_draw_that_returns_no_sentence_is_told_so():
    plan = Plan(None, lambda: [Line2D([], [])], {})  # as `return ax.plot(...)` does
    with pytest.raises(TypeError, match="draw must return its caption as a string, not a list"):
        plan.draw_with_notes()
    assert Plan(None, lambda: None, {}, notes=["A note."]).draw_with_notes() == "A note."


@pytest.mark.parametrize("shape", [(), (1,), (3,), (3, 1), (1, 3)])
def test_a_result_of_the_shape_that_was_asked_for_is_accepted(shape):
    for_one_frame = learners_function(lambda: np.ones(shape)).for_one_frame(shape)
    assert for_one_frame().shape == shape
