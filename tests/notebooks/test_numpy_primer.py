"""The numpy primer: the claims that no cell prints."""

import numpy as np
from pytest import approx

from .course import code_with, says


def test_the_best_line_is_the_one_quoted():
    names = {"np": np}
    exec(code_with("numpy_primer", "areas = "), names)
    assert np.polyfit(names["areas"], names["prices"], 1) == approx([135, 30])
    assert says("numpy_primer", "30 + 135 * grid")
