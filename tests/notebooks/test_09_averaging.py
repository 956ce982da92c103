"""Lesson 09: the average of the iterates against the last one."""

import numpy as np
from pytest import approx

from lessons import maths
from tests.lessons.labs.sweep import words

from .course import after, caption, lab, says
from .reckoning import ROUND, shuffled_runs

RUNS = shuffled_runs(ROUND, 0.1, [0, 0], 3000)


def excess(thetas):
    return 100 * ROUND.excess(thetas).mean()


def last_and_average(name, preset=None, **values):
    return [
        after("costs", "costs" + part)
        for part in caption(name, preset, **values).split("costs")[1:]
    ]


def test_from_step_1000_to_1005_the_last_fit_goes_from_bad_to_good_and_then_bad_again():
    last, average = np.array(
        [last_and_average("last_iterate", steps=n) for n in (1000, 1005, 1018)]
    ).T
    assert last[1] < 5 and min(last[0], last[2]) > 50
    assert average.max() < 1 and np.ptp(average) < 0.05


def test_at_step_20_the_average_is_the_worse():
    last, average = last_and_average("last_iterate", "Step 20")
    assert average > last


def test_five_steps_often_change_the_last_iterates_excess_threefold():
    ratios = ROUND.excess(RUNS[1005]) / ROUND.excess(RUNS[1000])
    assert np.mean(ratios > 3) > 0.1 and np.mean(ratios < 1 / 3) > 0.1


def test_a_longer_run_does_not_shrink_the_cloud_of_last_iterates():
    assert excess(RUNS[2500:]) == approx(excess(RUNS[200:700]), rel=0.1)


def test_the_average_of_all_iterates_beats_the_last_in_nearly_every_run():
    last, average = (ROUND.excess(t) for t in (RUNS[1000], maths.average_iterates(RUNS[:1001])))
    assert np.mean(average < last) > 0.95 and last.mean() > 9 * average.mean()


def test_the_clouds_agree_with_runs_made_apart_from_the_lab():
    last, average = last_and_average("clouds")
    assert last == approx(excess(RUNS[500]), rel=0.25)
    assert average == approx(excess(RUNS[:501].mean(axis=0)), rel=0.15)
    assert 9 < last / average < 65


def test_short_averages_lie_close_together_on_the_side_of_the_start():
    averages = RUNS[:101].mean(axis=0)
    assert (averages[:, 0] < ROUND.best[0]).all()
    assert averages.var(axis=0).sum() < RUNS[100].var(axis=0).sum() / 10


def test_the_later_half_forgets_the_start_and_too_short_a_tail_is_noisy():
    whole, half, tenth = (
        last_and_average("clouds", steps=100, skip=skip)[1] for skip in (0, 50, 90)
    )
    assert half < whole / 5 and half < tenth / 2
    assert half == approx(excess(RUNS[50:101].mean(axis=0)), rel=0.25)
    assert says(9, "only 100 steps") and says(9, "The later half.")


def test_the_printed_run_is_typical_in_that_its_later_half_beats_its_whole():
    whole = ROUND.excess(RUNS[:1001].mean(axis=0))
    later_half = ROUND.excess(RUNS[500:1001].mean(axis=0))
    assert np.mean(later_half < whole) > 0.7


def test_the_clouds_centre_is_very_near_the_bottom():
    assert excess(RUNS[500:].mean(axis=(0, 1))) < 0.1


def test_a_running_mean_is_the_mean_of_the_list():
    mean = np.zeros(2)
    for count, theta in enumerate(RUNS[:, 0], 1):
        mean = maths.running_mean(mean, theta, count)
    assert mean == approx(RUNS[:, 0].mean(axis=0))


def test_for_batch_descent_the_last_iterate_beats_the_average():
    path = ROUND.path(0.1, np.zeros(2), 100)
    assert excess(path[-1]) < excess(maths.average_iterates(path))


def test_a_worse_average_is_blamed_on_the_early_steps_only_while_they_matter():
    assert "early steps" in caption("clouds", steps=50, skip=0, alpha=0.1)
    # Of the distance from the start, 0.98 ** 450, or about 0.01%, is left.
    assert caption("clouds", steps=500, skip=90, alpha=0.02).endswith("That is worse.")


def test_the_worked_averages_are_right():
    assert maths.average_iterates([(260, 70), (280, 100), (276, 82)]) == approx([272, 84])
    assert maths.running_mean(np.mean([4, 8, 3]), 9, count=4) == 6
    assert says(9, "(276, 82) have the average (272, 84)") and says(9, "24 ÷ 4 | 6")


def test_an_average_that_ties_with_the_last_iterate_is_not_called_lower():
    said = caption("clouds", steps=200, alpha=0.068)
    assert after("last θ costs", said) == after("average costs", said)
    assert said.endswith("about the same.")


def test_no_words_lie_on_the_maps_where_the_widest_cloud_could_cover_them():
    frame = lab("clouds").frame(alpha=0.2)
    written = [word.text for word in words(lab("clouds").spec["backdrop"]) + words(frame.svg)]
    assert not [text for text in written if "J =" in text or "map" in text]
    assert after("first map shows", frame.caption) < 100
