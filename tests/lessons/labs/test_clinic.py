"""Every case in the clinic shows its fault, and only its own cure works."""

import numpy as np
import pytest
from pytest import approx

from lessons import labs
from lessons.labs.curves import RowPool
from lessons.labs.lesson_11_clinic import CASES, CURES, FAULTS, Patient
from tests.lessons.labs.sweep import faults, words

RIGHT_CURE = {
    "α is too large": "divide α by 3",
    "α is too small": "multiply α by 100",
    "features are not scaled": "scale the features",
    "it underfits": "add 3 to the degree",
    "it overfits": "add 150 rows",
}
TOWN = RowPool()
FIRST_CASE = {Patient(TOWN, case).fault: case for case in reversed(CASES)}


def hints_that_fit(examination, noise):
    """Each hint, read as a learner would read it against the picture."""
    both = np.array(examination.errors)
    last = both[:, -1]
    late_fall = 1 - last / both[:, 2 * both.shape[1] // 3]
    high = (last > 1.8 * noise).all()
    unequal = examination.ranges.max() > 10 * examination.ranges.min()
    fits = {
        "both errors climb off the chart": (last > 160).all(),
        "both errors fall steadily, and at the last step are high but still falling": (
            high and (np.diff(both) < 0).all() and (late_fall > 0.05).all()
        ),
        "some features have a range many times that of others": unequal,
        "the features are scaled, and yet both errors level off well above the noise": (
            not unequal and high and (np.abs(late_fall) < 0.01).all()
        ),
        "the training error ends far below the noise": last[0] < 0.5 * noise,
    }
    return [hint for hint, true in fits.items() if true]


@pytest.fixture(scope="module")
def lab():
    return labs.clinic()


def test_each_case_fits_its_own_hint_and_no_other():
    assert len(CASES) == 500
    for number in CASES:
        patient = Patient(TOWN, number)
        assert hints_that_fit(patient.run(), patient.noise) == [FAULTS[patient.fault].sign], number


def test_each_case_yields_to_its_own_cure_alone():
    for number in CASES:
        patient = Patient(TOWN, number)
        for cure in CURES:
            ratio = patient.run(cure).errors.held_out[-1] / patient.noise
            assert ratio < 1.25 if cure == RIGHT_CURE[patient.fault] else ratio > 1.5, (
                number,
                cure,
            )


@pytest.mark.parametrize("fault", RIGHT_CURE)
def test_the_caption_accepts_only_the_right_diagnosis_and_cure(lab, fault):
    for diagnosis, cure in RIGHT_CURE.items():
        frame = lab.frame(case=FIRST_CASE[fault], diagnosis=diagnosis, cure=cure)
        assert ("Cured" in frame.caption) == (diagnosis == fault)
        assert ("diagnosis is right" in frame.caption) == (diagnosis == fault)
        assert ("diagnosis is wrong" in frame.caption) == (diagnosis != fault)
        assert faults(lab, frame) == []


@pytest.mark.parametrize("cure", ["none yet", "add 150 rows"])
def test_a_wrong_diagnosis_is_called_wrong_even_with_the_right_cure(lab, cure):
    said = lab.frame(case=FIRST_CASE["it overfits"], diagnosis="it underfits", cure=cure).caption
    assert "Your diagnosis is wrong" in said and "Cured" not in said


def test_the_right_cure_is_accepted_in_the_unluckiest_case(lab):
    fault = Patient(TOWN, 175).fault
    assert "Cured" in lab.frame(case=175, diagnosis=fault, cure=RIGHT_CURE[fault]).caption


def test_the_picture_gives_the_ranges_that_tell_unscaled_features_from_a_small_alpha(lab):
    def ranges(fault):
        texts = [word.text for word in words(lab.frame(case=FIRST_CASE[fault]).svg)]
        return [float(text) for text in texts if text[0].isdigit()]

    powers_of_areas = [5**power - 0.2**power for power in (1, 2, 3, 4)]
    assert ranges("features are not scaled") == approx(powers_of_areas, rel=0.15)
    assert ranges("α is too small") == approx([2, 2, 2, 2], rel=0.15)
