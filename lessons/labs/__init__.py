"""The labs, one file for each lesson. Every lab works with no arguments."""

from .calculus_primer import zoom
from .lesson_01 import fit_a_line, unseen_houses
from .lesson_02 import bowl_3d, contour_map, drag_a_house, parabola
from .lesson_03 import descent, descent_3d, shrinking_steps
from .lesson_03_gradient import each_house, two_slopes
from .lesson_04 import learning_rate, overshoot, two_directions
from .lesson_05 import rising_cost, stopping
from .lesson_06 import scaling
from .lesson_06_scalers import scalers
from .lesson_07 import collinear, exact_fit, work
from .lesson_08 import stochastic
from .lesson_08_race import race
from .lesson_08_three_answers import three_answers
from .lesson_09 import clouds, last_iterate
from .lesson_10 import overfitting, underfitting
from .lesson_10_resamples import resamples
from .lesson_11 import early_stopping, learning_curve, ridge
from .lesson_11_clinic import clinic
from .lesson_12 import momentum_race
from .lesson_12_landscape import landscape
from .lesson_13 import residuals, scatter
from .lesson_13_bootstrap import bootstrap
from .lesson_14 import training
from .lesson_15 import likelihood, three_costs
from .lesson_16 import line_or_curve, log_loss
from .lesson_16_descent import logistic_descent, two_features
from .lesson_16_threshold import confusion
