"""Answers worked out apart from lessons.maths, for the course to be held to."""

from fractions import Fraction

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import scale

from lessons import data


class Bowl:
    """A least-squares problem. Its bottom comes from scikit-learn, and its shape from an SVD."""

    def __init__(self, features, y):
        self.features, self.y = features, y
        self.X = np.insert(features, 0, 1, axis=1)
        self.model = LinearRegression().fit(features, y)
        self.best = np.append(self.model.intercept_, self.model.coef_)
        self.floor = self.cost(self.best)
        _, sizes, self.directions = np.linalg.svd(self.X, full_matrices=False)
        self.curvatures = sizes**2 / len(y)
        self.steep, self.flat = self.curvatures[[0, -1]]
        self.limit, self.condition = 2 / self.steep, self.steep / self.flat

    def cost(self, theta):
        return mean_squared_error(self.y, self.X @ theta) / 2

    def miss(self, theta):
        return np.sqrt(2 * self.cost(theta))

    def excess(self, thetas):
        """How far J is above its lowest value, as a share of that value."""
        return ((thetas - self.best) @ self.directions.T) ** 2 @ self.curvatures / 2 / self.floor

    def path(self, alpha, start, steps):
        """Batch descent, from the closed form of its iterates."""
        parts = self.directions @ (start - self.best)
        left = (1 - alpha * self.curvatures) ** np.arange(steps + 1)[:, None]
        return self.best + left * parts @ self.directions

    def scaled(self):
        return Bowl(scale(self.features), self.y)


def of(table, rows=slice(None)):
    return Bowl(table.X[rows], table.y[rows])


HOUSES, SALES = of(data.houses()), of(data.sacramento())
ROUND = HOUSES.scaled()


def shuffled_runs(bowl, alpha, start, steps, runs=200, seed=0):
    """Many runs of one row a step, reshuffled each epoch. Indexed by step, run and parameter."""
    random, m = np.random.default_rng(seed), len(bowl.y)
    order = np.argsort(random.random((steps // m + 1, m, runs)), axis=1).reshape(-1, runs)
    thetas = [np.tile(np.asarray(start, float), (runs, 1))]
    for i in order[:steps]:
        errors = (bowl.X[i] * thetas[-1]).sum(axis=1) - bowl.y[i]
        thetas.append(thetas[-1] - alpha * errors[:, None] * bowl.X[i])
    return np.array(thetas)


def through_every_point(x, y, places):
    """The interpolating polynomial at some places, by divided differences in exact fractions."""
    x, terms = [Fraction(v) for v in x], [Fraction(v) for v in y]
    for order in range(1, len(x)):
        for i in range(len(x) - 1, order - 1, -1):
            terms[i] = (terms[i] - terms[i - 1]) / (x[i] - x[i - order])
    heights = []
    for place in map(Fraction, places):
        height = 0
        for knot, term in zip(x[::-1], terms[::-1], strict=True):
            height = height * (place - knot) + term
        heights.append(float(height))
    return np.array(heights)


def rms(values, axis=None):
    return np.sqrt(np.mean(np.square(values), axis=axis))
