"""Tables that are valid, but unlike the houses."""

import numpy as np

from lessons.data import Table

NAMES = [
    "<img src=x onerror=alert(1)>",
    "$x_1$",
    "Price ($) / Cost ($)",
    "=SUM(A1)",
    "WEEKLY HOUSEHOLD SPENDING ON MAINTENANCE AND WAGES " * 6,
    "每平方米的房屋价格以及到最近地铁站的步行距离和周边便利店的数量",
    "two\nlines",
]


def table(x, y, other=None, names=("first", "second", "target")):
    other = np.random.RandomState(1).normal(size=len(x)) if other is None else other
    return Table(np.column_stack([x, other]).astype(float), np.array(y, float), names[:2], names[2])


def tables():
    chance = np.random.RandomState(0)
    x, noise = chance.uniform(1, 9, 40), chance.normal(size=40)
    y, flag = 3 + 2 * x + noise, np.arange(40) % 2
    many = np.column_stack([np.arange(1981, 2021), chance.normal(size=(40, 59))])
    long, wide = (NAMES[4], NAMES[5], NAMES[4].lower()), (NAMES[5], NAMES[6], NAMES[5][::-1])
    return {
        "three rows": table([1, 2, 4], [2, 3, 9]),
        "years, among many": Table(many, 14 + y / 50, tuple(f"x{i}" for i in range(60)), "target"),
        "negative, after a constant": table(np.full(40, 0.1), -y, -x),
        "huge, with long names": table(1e15 * x, 1e24 * y, names=long),
        "tiny, with wide names": table(1e-12 * x, 1e-15 * y, names=wide),
        "far from zero": table(1.7e9 + x, 1e8 + y),
        "perfect": table(x, 3 + 2 * x),
        "no relation": table([-1, 1, 1, -1] * 10, [-1, -1, 1, 1] * 10),
        "0 or 1": table(flag, 5 - 3 * flag + noise),
        "one 1 in each": table(np.arange(400) == 7, np.arange(400) == 11),
        "repeated and collinear": table(x // 3, y, 2 * (x // 3) + 1),
    }
