"""Whatever a learner's function does, the caller carries on."""

import gc
import sys
import time
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest

from downhill_kit.checking import (
    LearnerError,
    NotAttempted,
    TooSlow,
    attempted,
    checker,
    diagnosis,
    guarded,
    time_limit,
)
from lessons import check, maths

SLOWNESS = time_limit.slowness.__wrapped__  # without its cache
ENDLESS = [
    "while True: pass",
    "while True:\n        print(a)",
    "while True:\n        try: np.sum(np.ones(9))\n        except Exception: pass",
    "while True:\n        import json",
    "import time\n    while True:\n        time.sleep(0.001)",
    "maths.descend(maths.plain(np.zeros_like, 1), np.ones(2), steps=10**12)",
    "return sum(1 for _ in iter(int, 1))",
    "return helper()\ndef helper():\n    while True:\n        pass",
]


@pytest.mark.parametrize("body", ENDLESS)
def test_an_endless_loop_is_stopped(cell, body):
    with pytest.raises(TooSlow):
        guarded(cell(f"def f(*a):\n    {body}")["f"], 0.02)(1)


def test_check_reports_an_endless_loop_and_works_afterwards(cell, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checker, "SECONDS", 0.02)
        assert "never ends" in check("cost", cell(f"def f(*a):\n    {ENDLESS[1]}")["f"]).message
    assert check("cost", maths.cost).passed


class Clocks:
    """Both clocks, moved by hand."""

    def __init__(self):
        self.work = 0
        self.wall = 0

    def run_for(self, work, waiting=0):
        self.work += work
        self.wall += work + waiting


@pytest.fixture
def clocks(monkeypatch):
    clocks = Clocks()
    monkeypatch.setattr(time_limit, "work_clock", partial(getattr, clocks, "work"))
    monkeypatch.setattr(time_limit, "wall_clock", partial(getattr, clocks, "wall"))
    monkeypatch.setattr(time_limit, "slowness", lambda: 1)
    return clocks


def working(clocks, work, waiting=0):
    def function():
        clocks.run_for(work, waiting)
        return "finished"

    return function


def test_calls_share_one_budget_and_the_time_between_them_is_free(clocks):
    run = guarded(working(clocks, 1), 2.5)
    for _ in range(2):
        run()
        clocks.run_for(100)
    for _ in range(2):
        with pytest.raises(TooSlow):
            run()
    assert clocks.work == 203  # The fourth call never ran.


def test_waiting_for_a_busy_machine_is_not_counted(clocks):
    assert guarded(working(clocks, work=0.9, waiting=8), 1)() == "finished"


def test_collecting_the_kernels_garbage_is_not_counted(clocks):
    def slow_collection(*_):
        clocks.run_for(10)

    gc.callbacks.append(slow_collection)
    try:
        assert guarded(lambda: len([[] for _ in range(50_000)]), 1)() == 50_000
    finally:
        gc.callbacks.remove(slow_collection)
    assert gc.isenabled()


def test_a_kernel_that_is_three_times_slower_gets_three_times_as_long(clocks, monkeypatch):
    monkeypatch.setattr(time_limit, "slowness", SLOWNESS)
    monkeypatch.setattr(time_limit, "repeat", lambda *_, **__: [3 * time_limit.SAMPLE_SECONDS])
    assert guarded(working(clocks, 2.9), 1)() == "finished"
    with pytest.raises(TooSlow):
        guarded(working(clocks, 3.1), 1)()


def test_a_slow_import_is_not_counted_but_what_follows_it_is(clocks, tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.clocks.run_for(1000)\ndone = 1")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(time, "clocks", clocks, raising=False)

    def importing(work):
        sys.modules.pop("slow_to_import", None)
        import slow_to_import

        clocks.run_for(work)
        return slow_to_import.done

    assert guarded(importing, 1)(0.9) == 1
    with pytest.raises(TooSlow):
        guarded(importing, 1)(1.1)


def test_running_out_of_time_in_the_search_for_a_cause_blames_no_loop(monkeypatch):
    monkeypatch.setattr(diagnosis, "SECONDS", 0)
    message = check("cost", lambda X, y, theta: maths.cost(X, y, theta) + 1).message
    assert "The result is wrong in this case" in message
    assert "loop" not in message
    assert "ignores" not in message


def test_an_error_inside_the_courses_code_is_shown_at_the_learners_line(cell):
    f = cell("def f():\n    return maths.cost(np.ones((2, 2)), 1, np.ones(3))")["f"]
    with pytest.raises(LearnerError, match=r"line:\n    return maths.cost"):
        guarded(f, 5)()


def test_a_function_that_is_not_implemented_is_not_attempted(cell):
    with pytest.raises(NotAttempted):
        guarded(cell("def f():\n    a = 1\n    raise NotImplementedError")["f"], 5)()


def test_arguments_are_copies():
    theta = np.ones(2)
    assert guarded(lambda t: np.add(t, 1, out=t), 5)(theta).tolist() == [2, 2]
    assert theta.tolist() == [1, 1]


def test_prints_displays_and_warnings_are_swallowed(cell, capsys):
    code = "def f():\n    print(1)\n    display(2)\n    np.mean([])\n    return np.ones(1) / 0"
    assert guarded(cell(code)["f"], 5)() == np.inf
    assert capsys.readouterr() == ("", "")


def test_what_a_function_plots_is_kept_apart_from_the_callers_figure():
    def plotting():
        plt.plot([3, 2, 1])
        plt.show()
        raise ValueError

    figure = plt.figure()
    before = plt.get_fignums(), plt.show
    run = guarded(plotting, 5)
    try:
        with pytest.raises(LearnerError):
            run()
        assert (plt.get_fignums(), plt.show) == before
        assert plt.gcf() is figure and not figure.axes
        assert list(run.figures[0].axes[0].lines[0].get_ydata()) == [3, 2, 1]
    finally:
        plt.close(figure)


def test_an_error_inside_numpy_is_shown_at_the_learners_line(cell):
    f = cell("def f():\n    a = np.ones((2, 2))\n    b = np.linalg.inv(a)\n    return b")["f"]
    with pytest.raises(LearnerError, match=r"line:\n    b = np.linalg.inv\(a\)\n.*no inverse"):
        guarded(f, 5)()


@pytest.mark.parametrize("body", ["return f()", "raise SystemExit"])
def test_endless_recursion_and_exit_are_learner_errors(cell, body):
    with pytest.raises(LearnerError, match=r"RecursionError|SystemExit"):
        guarded(cell(f"def f():\n    {body}")["f"], 5)()


@pytest.mark.parametrize("run", [lambda f: guarded(f, 5)(), lambda f: check("cost", f)])
def test_an_interrupt_gets_through_with_everything_restored(run):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    before = sys.stdout, sys.stderr, sys.gettrace(), np.geterr()
    with pytest.raises(KeyboardInterrupt):
        run(interrupted)
    assert (sys.stdout, sys.stderr, sys.gettrace(), np.geterr()) == before


@pytest.mark.parametrize("body", ["...", "pass", "raise NotImplementedError", "return ..."])
def test_a_placeholder_is_not_an_attempt(cell, body):
    assert not attempted(cell(f'def f(x):\n    """Doc."""\n    {body}')["f"])


@pytest.mark.parametrize("body", ["x + 1", "return 0", "print(x)", "return x", "y = x\n    ..."])
def test_any_real_code_is_an_attempt(cell, body):
    assert attempted(cell(f"def f(x):\n    {body}")["f"])


@pytest.mark.parametrize("kept", [lambda costs: costs, list], ids=["itself", "a copy"])
def test_a_list_that_holds_itself_is_refused_but_one_that_is_held_twice_is_not(kept):
    def slip():
        costs = []
        for _ in range(50):
            costs.append(kept(costs))
        return 0.0, costs

    with pytest.raises(LearnerError, match=r"lists within lists.*costs\.append\(costs\)"):
        guarded(slip, 1)()
    row = [1, 2]
    assert guarded(lambda: (row, [row, row]), 1)() == ([1, 2], [[1, 2], [1, 2]])
