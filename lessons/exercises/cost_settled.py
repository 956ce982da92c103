"""cost_settled(old_cost, new_cost, epsilon): whether J fell by less than ε, without rising."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import cost_settled

FALLS = [-4, -0.5, -(2**-10), 0, 2**-10, 0.5, 0.875, 1, 1.125, 4]  # in units of ε

RISE = "It says True when J rose. A rising J has not settled, however small the rise."
LEVEL = "A J that stays level has settled too."
EXACT = "A fall of exactly ε is not less than ε."
SWAPPED = "The two costs are swapped. The fall is old_cost - new_cost, not the reverse."


def cases(rng: np.random.Generator) -> tuple[float, float, float]:
    # Powers of two, so that a fall of exactly ε has no round-off.
    epsilon = 2.0 ** int(rng.integers(-12, 4))
    old_cost = epsilon * 2 ** int(rng.integers(3, 10))
    return old_cost, old_cost - epsilon * float(rng.choice(FALLS)), epsilon


EXERCISE = Exercise(
    "cost_settled",
    solution=cost_settled,
    cases=cases,
    examples=[(10.0, new_cost, 0.5) for new_cost in (9.75, 8.0, 10.25, 12.0, 10.0, 9.5)],
    edge_cases={
        "It fails when J rose by a tiny amount. A rising J has not settled.": (
            10.0,
            10 + 1e-12,
            0.5,
        )
    },
    hints=[
        "How far did J fall? What is the sign of that number if J rose?",
        "`old_cost - new_cost` must be at least 0, and also less than `epsilon`.",
    ],
    mistakes={
        RISE: [
            lambda old, new, epsilon: old - new < epsilon,
            lambda old, new, epsilon: abs(old - new) < epsilon,
        ],
        f"{RISE}\n{EXACT}": [
            lambda old, new, epsilon: old - new <= epsilon,
            lambda old, new, epsilon: abs(old - new) <= epsilon,
        ],
        LEVEL: lambda old, new, epsilon: 0 < old - new < epsilon,
        EXACT: lambda old, new, epsilon: 0 <= old - new <= epsilon,
        f"{LEVEL}\n{EXACT}": lambda old, new, epsilon: 0 < old - new <= epsilon,
        SWAPPED: [
            lambda old, new, epsilon: 0 <= new - old < epsilon,
            lambda old, new, epsilon: 0 <= new - old <= epsilon,
            lambda old, new, epsilon: 0 < new - old < epsilon,
            lambda old, new, epsilon: new - old < epsilon,
        ],
        "It says True in every case.": (
            lambda old, new, epsilon: old >= new or old - new < epsilon
        ),
        "It answers the opposite question. True means that J has settled.": (
            lambda old, new, epsilon: not cost_settled(old, new, epsilon)
        ),
    },
)
