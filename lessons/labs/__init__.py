"""The labs, one file for each lesson. Every lab works with no arguments."""

from .averaging import clouds, last_iterate
from .beyond import landscape, momentum_race
from .clinic import clinic
from .cost_bowl import bowl_3d, contour_map, drag_a_house, parabola
from .descent import descent, shrinking_steps
from .fit_a_line import fit_a_line, unseen_houses
from .learning_rate import learning_rate, overshoot, two_directions
from .normal_equation import collinear, exact_fit, work
from .overfitting import overfitting, resamples, underfitting
from .scaling import scalers, scaling
from .stochastic import race, stochastic, three_answers
from .stopping import rising_cost, stopping
from .taming import early_stopping, learning_curve, ridge
from .your_data import residuals, scatter
