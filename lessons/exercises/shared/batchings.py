"""Find which batches a run of mini-batch descent used, from the costs that it reports.

Any fair shuffle is right, so a result cannot be compared with one answer. But with five or six
rows, every way to batch them can be tried, and an epoch's cost shows which one was taken.
"""

from functools import cache
from itertools import permutations
from typing import Any

import numpy as np

from downhill_kit.checking import same

from ...maths import Array, Rows, cost

Batching = frozenset[tuple[int, ...]]  # which rows share a batch, whichever batch comes first


def in_batches(order: Any, size: int) -> list[Any]:
    return [order[first : first + size] for first in range(0, len(order), size)]


@cache
def every_order(m: int, size: int) -> Rows:
    """The orders of the m rows, less those that only reorder the rows within a batch."""
    orders = []
    for order in permutations(range(m)):
        if all(list(batch) == sorted(batch) for batch in in_batches(order, size)):
            orders.append(order)
    return np.array(orders)


def epoch_in_every_order(X: Array, y: Array, theta: Array, alpha: float, size: int) -> Array:
    """The θ after one epoch, with a row for each order. `theta` may have such rows too."""
    orders = every_order(len(y), size)
    thetas = np.broadcast_to(theta, (len(orders), X.shape[1]))
    for first in range(0, len(y), size):
        rows = orders[:, first : first + size]
        # One ordinary step, for all orders at once. The axes are order, row and column.
        errors = np.einsum("orc,oc->or", X[rows], thetas) - y[rows]
        gradients = np.einsum("orc,or->oc", X[rows], errors) / rows.shape[1]
        thetas = thetas - alpha * gradients
    return thetas


def batchings_behind(
    result: Any, X: Array, y: Array, theta: Array, alpha: float, size: int, epochs: int, seed: int
) -> set[Batching]:
    """The different batchings that the epochs used. It is empty if none explain the result."""
    last_theta, costs = result
    if len(costs) == epochs + 1 and same(costs[0], cost(X, y, theta)):
        costs = costs[1:]
    if len(costs) != epochs:
        return set()
    batchings = set()
    for reported_cost in costs:  # Find the order that gives this cost, and go on from its θ.
        thetas = epoch_in_every_order(X, y, theta, alpha, size)
        possible_costs = np.mean((thetas @ X.T - y) ** 2, axis=1) / 2
        nearest = np.abs(possible_costs - reported_cost).argmin()
        if not same(reported_cost, possible_costs[nearest]):
            return set()
        theta = thetas[nearest]
        order = tuple(every_order(len(y), size)[nearest])
        batchings.add(frozenset(in_batches(order, size)))
    return batchings if same(last_theta, theta) else set()
