"""The extension's pure modules, with no browser: progress, Continue, and the order of lessons."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.live.assets import script
from downhill_kit.publishing.edition.lesson import sort_key
from tests.browser.jupyter import EXTENSION
from tests.downhill_kit.live.test_scripts import evaluate

PROGRESS = script(EXTENSION / "static/progress.js")
ORDER = script(EXTENSION / "static/order.js")
SHORT = "The short path"


def exercise(call, text="", **check):
    output = {"data": {"text/plain": [text]}, "metadata": {"check": check}}
    return {"cell_type": "code", "source": ["x = 1\n", call], "outputs": [output] if check else []}


def test_a_lesson_is_done_only_when_every_exercise_has_passed():
    passed = exercise('check("a")', attempted=True, passed=True)
    cases = [
        ("new", []),
        ("new", [exercise('check("a")', attempted=False, passed=False)]),
        ("started", [exercise('check("a")', attempted=True, passed=False)]),
        ("started", [passed, exercise('check("b")')]),  # The second has lost its output.
        ("done", [passed, exercise('check("a")'), {"cell_type": "markdown", "source": "check(b)"}]),
        # as release 0.4.0 stored them
        ("done", [exercise('check("a", a)', "a: passed.\n", attempted=True)]),
        ("started", [exercise('check("a", a)', "a: not yet.\nb: passed.", attempted=True)]),
    ]
    notebooks = [{"cells": cells, "metadata": {}} for _, cells in cases]
    assert evaluate(PROGRESS, f"{json.dumps(notebooks)}.map(progressOf)") == [it for it, _ in cases]


def test_a_saved_lesson_is_started_once_its_text_differs_from_its_edition():
    metadata = {"downhill": {"edition": "bf9cf968"}}  # the published FNV-1a hash of "foobar"
    notebooks = [
        {"cells": [{"cell_type": "code", "source": source}], "metadata": metadata}
        for source in (["foo", "bar"], "foobar!")
    ]
    assert evaluate(PROGRESS, f"{json.dumps(notebooks)}.map(progressOf)") == ["new", "started"]


def test_continue_is_the_latest_work_or_else_the_next_lesson_of_its_part():
    def course(**work):  # in the order in which it was done
        parts = {"a": SHORT, "b": SHORT, "c": "Other", "d": SHORT, "e": "Other"}
        days = {name: f"2027-01-0{day}" for day, name in enumerate(work, start=1)}
        return [
            {"name": it, "part": part, "progress": work.get(it, "new"), "savedAt": days.get(it)}
            for it, part in parts.items()
        ]

    cases = [
        (None, course()),
        ("b", course(d="started", b="started")),
        ("d", course(b="done")),
        ("e", course(c="done")),
        ("b", course(d="done")),
        ("c", course(a="started", b="done", d="done")),
        (None, course(b="done", c="done", d="done", e="done")),
    ]
    courses = json.dumps([lessons for _, lessons in cases])
    chosen = evaluate(PROGRESS, f"{courses}.map((lessons) => lessonToContinue(lessons)?.name)")
    assert chosen == [name for name, _ in cases]


@settings(derandomize=True, deadline=None, database=None, max_examples=5)
@given(st.lists(st.text("019aB_- ", min_size=1), min_size=20, unique_by=sort_key))
def test_the_bar_orders_files_as_the_web_pages_do(stems):
    files = [f"{stem}.ipynb" for stem in stems]
    lessons = json.dumps([{"file": file} for file in files])
    assert evaluate(ORDER, f"inOrder({lessons}).map(({{ file }}) => file)") == sorted(
        files, key=sort_key
    )
