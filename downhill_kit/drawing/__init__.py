"""The course's look: its colours, figures, axes and marks, and how it writes numbers."""

from . import pen, words
from .axes import MovingAxis, Range, around, set_up_axes, set_up_board, to_one_scale, with_zero
from .colours import (
    BEST,
    DATA,
    FAINT,
    FIT,
    GROUND,
    INK,
    INTERCEPT,
    MUTED,
    PAPER,
    PATH,
    RIVAL,
    SLOPE,
    UNSEEN,
    Colour,
)
from .figures import HALF_THE_FIGURE, lead_and_two, side_by_side, strip_above
from .lettering import shorten
from .numerals import counted, listed, number, rescaled, shared_digits, to_digits
