"""The limit on what a cell prints in the browser."""

from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.publishing.lite.printing import PrintLimit


def shown_by(*cells):
    shown = []
    limit = PrintLimit(shown.append)
    for texts in cells:
        for text in texts:
            limit.write(text)
        limit.end_cell()
    return "".join(shown)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text()))
def test_ordinary_printing_is_unchanged(texts):
    assert shown_by(texts) == "".join(texts)


def test_a_flood_shows_its_beginning_and_its_end_and_spares_the_next_cell():
    flood = (f"step {step}\n" for step in range(100_000))
    lines = shown_by(flood, ["next\n"]).splitlines()
    assert lines[:2] == ["step 0", "step 1"]
    assert lines[-3:] == ["step 99998", "step 99999", "next"]
    assert sum("prints too much" in line for line in lines) == 1
    assert len(lines) < 3000


def test_the_end_of_a_flood_does_not_start_in_the_middle_of_a_number():
    flood = (f"{number}\n" for number in range(100_000, 200_000))
    lines = shown_by(flood).splitlines()
    assert all(int(line) >= 100_000 for line in lines if line.isdigit())


def test_one_huge_text_is_cut_in_the_middle():
    shown = shown_by(["first" + "." * 10_000_000 + "last"])
    assert shown.startswith("first")
    assert shown.endswith("last")
    assert len(shown) < 10_000
