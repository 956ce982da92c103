import pytest

from downhill_kit.plans import plan
from lessons import Lab


@pytest.fixture(autouse=True)
def close_labs(monkeypatch):
    """ipywidgets keeps a lab until it is closed, and hundreds of them slow every later test."""
    made = []

    def record(*arguments, **keywords):
        made.append(Lab(*arguments, **keywords))
        return made[-1]

    monkeypatch.setattr(plan, "Lab", record)
    yield
    for lab in made:
        lab.close()
