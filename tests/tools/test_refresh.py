import copy

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_output

from tools import refresh

CELLS = [
    "import ipywidgets\nipywidgets.IntSlider(3)",
    "print('a', flush=True)\nprint('b', flush=True)\ndisplay(1)\nprint('c')",
    "display({'image/png': 'AAAA'}, metadata={'image/png': {'alt': 'A bowl'}}, raw=True)",
]


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory, write_notebook):
    path = write_notebook(tmp_path_factory.mktemp("refresh") / "lesson.ipynb", *CELLS)
    before = nbformat.read(path, 4)
    assert refresh.refresh(path)
    return path, before, nbformat.read(path, 4)


def test_a_second_refresh_gives_the_same_bytes(refreshed, capsys):
    path, _, _ = refreshed
    first = path.read_bytes()
    refresh.main([str(path)])
    assert path.read_bytes() == first
    assert capsys.readouterr().out == "lesson.ipynb: unchanged\n"


def test_cells_keep_their_ids_and_text_and_gain_no_timestamps(refreshed):
    _, before, after = refreshed
    assert [(c.id, c.source, c.metadata) for c in after.cells] == [
        (c.id, c.source, {}) for c in before.cells
    ]


def test_no_widget_or_python_version_is_stored(refreshed):
    _, _, after = refreshed
    assert after.cells[0].outputs[0].data == {"text/plain": "IntSlider(value=3)"}
    assert set(after.metadata) == {"kernelspec", "language_info"}
    assert "version" not in after.metadata.language_info


def test_split_prints_are_joined_and_keep_their_place(refreshed):
    _, _, after = refreshed
    assert [output.get("text") for output in after.cells[1].outputs] == ["a\nb\n", None, "c\n"]


def test_a_picture_keeps_its_description(refreshed):
    _, _, after = refreshed
    assert after.cells[2].outputs[0].metadata == {"image/png": {"alt": "A bowl"}}


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(["stdout", "stderr"]), st.text("ab\n", min_size=1))))
def test_merging_keeps_every_character_in_its_stream_and_order(pieces):
    merged = refresh.merge_streams([new_output("stream", name=n, text=t) for n, t in pieces])
    assert [(o.name, c) for o in merged for c in o.text] == [(n, c) for n, t in pieces for c in t]


@pytest.mark.parametrize(
    ("cell", "reason", "added"),
    [
        ("1 / 0", "ZeroDivisionError", b""),
        ("with open('a.ipynb', 'a') as file: file.write(' ')", "edited while it ran", b" "),
    ],
)
def test_a_notebook_that_fails_or_is_edited_meanwhile_is_kept(
    tmp_path, write_notebook, capsys, cell, reason, added
):
    path = write_notebook(tmp_path / "a.ipynb", cell)
    before = path.read_bytes()
    with pytest.raises(SystemExit, match=r"kept as found: a\.ipynb"):
        refresh.main([str(path)])
    assert reason in capsys.readouterr().err
    assert path.read_bytes() == before + added


def test_every_lesson_is_stored_as_refresh_leaves_it(root, subtests):
    paths = sorted(root.glob("notebooks/*.ipynb"))
    assert paths
    for path in paths:
        with subtests.test(path.name):
            stored = nbformat.read(path, 4)
            tidied = copy.deepcopy(stored)
            refresh.tidy(tidied)
            # nbval compares nothing in a cell that has no execution count.
            code = [cell for cell in stored.cells if cell.cell_type == "code" and cell.source]
            counts = [cell.execution_count for cell in code]
            in_order = counts == list(range(1, len(counts) + 1))
            if not (in_order and stored == tidied):
                pytest.fail(f"Run: python run.py refresh notebooks/{path.name}")
