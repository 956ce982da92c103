"""The course's mathematics, in plain numpy. Read model.py first, then descent.py.

These functions trust their arguments. `lessons.fit` is the door that checks them.
"""

from .descent import (
    BOUND,
    Run,
    Slope,
    Status,
    Stop,
    Update,
    adam,
    batch_slope,
    descend,
    momentum,
    momentum_step,
    plain,
    step,
)
from .directions import steps_needed, thetas_after
from .exact import least_squares, normal_equation, ridge
from .logistic import logistic_cost, logistic_gradient, sigmoid
from .model import (
    Array,
    alpha_limit,
    condition_number,
    cost,
    excess_cost,
    gradient,
    hessian,
    rmse,
    with_ones,
)
from .other_costs import huber_cost, huber_gradient, minimise, numerical_gradient
from .program import choose_alpha, prepare, settle, split_rows, train, typical_miss
from .scaling import standardize, unscale
from .stochastic import (
    Rows,
    anchored_slope,
    average_iterates,
    batches,
    epoch,
    running_mean,
    stochastic_descent,
    stochastic_slope,
)
from .stopping import arrival_step, cost_settled, gradient_small, theta_settled
from .training import (
    best_alpha,
    cost_surface,
    descend_until_settled,
    fit_and_predict,
    gradient_descent,
    minibatch_descent,
)
from .validation import cross_validate, held_out_error, polynomial
