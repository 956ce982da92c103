"""What users have from an earlier release keeps working. The files come from git's history."""

import json
import re
import subprocess

import pytest

from lessons import Lab
from tests import ROOT

RELEASES = {"0.3.0": "e4da30e", "0.4.0": "7fa2f38"}
NOTEBOOK_COUNTS = {"0.3.0": 14, "0.4.0": 19}
LABS_IN_DOCS = {  # how many labs each page's examples make
    "0.3.0": {"writing-a-lab": 1, "labs": 3, "tables": 0, "fit": 0},
    "0.4.0": {"writing-a-lab": 2, "labs": 3, "tables": 0, "fit": 0, "exercises": 0},
}


def git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        pytest.skip("This copy lacks the git history of the earlier releases.")
    return done.stdout


def run(cells, monkeypatch, folder):
    """Run cells in order, and give the labs that they made."""
    made, make = [], Lab.__init__

    def record(lab, *arguments, **keywords):
        make(lab, *arguments, **keywords)
        made.append((lab, lab.spec["frame"]))

    monkeypatch.setattr(Lab, "__init__", record)
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)  # There is no screen.
    monkeypatch.chdir(folder)
    names = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, names)
    for lab, _ in made:
        lab.close()
    return [first_frame for _, first_frame in made]


@pytest.mark.parametrize(
    ("release", "place"),
    [(release, place) for release, count in NOTEBOOK_COUNTS.items() for place in range(count)],
)
def test_a_released_notebook_runs_unchanged(release, place, monkeypatch, tmp_path):
    commit = RELEASES[release]
    path = git("ls-tree", "--name-only", commit, "notebooks/").split()[place]
    cells = json.loads(git("show", f"{commit}:{path}"))["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    frames = run(code, monkeypatch, tmp_path)
    assert bool(frames) == ("labs." in "".join(code))
    assert not [frame["caption"] for frame in frames if frame["failed"]]


@pytest.mark.parametrize(
    ("release", "page"), [(release, page) for release in RELEASES for page in LABS_IN_DOCS[release]]
)
def test_the_examples_in_a_released_doc_run_unchanged(release, page, monkeypatch, tmp_path):
    (tmp_path / "sales.csv").write_text("area,town,price\n1,A,10\n2,B,19\n3,A,31\n4,B,38\n")
    (tmp_path / "unsold.csv").write_text("area,town\n2.5,A\n")
    text = git("show", f"{RELEASES[release]}:docs/{page}.md")
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    assumed = "import lessons; from lessons import labs; my_step = lessons.maths.step"
    frames = run([assumed, *examples], monkeypatch, tmp_path)
    assert examples
    assert [frame["failed"] for frame in frames] == [False] * LABS_IN_DOCS[release][page]
