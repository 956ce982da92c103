"""The labs, one file for each lesson. Every lab works with no arguments."""

from .cost_bowl import bowl_3d, contour_map, drag_a_house, parabola
from .descent import descent, shrinking_steps
from .fit_a_line import fit_a_line, unseen_houses
from .learning_rate import learning_rate, overshoot, two_directions
