"""Exact arithmetic for decimal rates, by counting the weights in whole units.

0.1 has no exact binary form, so in floating point 0.1 + 0.2 - 0.3 is not zero, and a
point that lies on the line seems to lie beside it. Counted in tenths, 1 + 2 - 3 is
zero. Dividing the weights, the rate and the margin by one unit changes no decision.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import gcd, lcm

import numpy as np

from .arrays import Floats
from .passes import OVERFLOW

ONE = Fraction(1)
LARGEST = 2**53  # floats hold every whole number up to this


@lru_cache(typed=True)  # parsing takes as long as a small fit's passes
def decimal(number: float) -> Fraction:
    """Return a number as it is written: 0.1 is one tenth."""
    return Fraction(str(+number))


def to_units(W: Floats, *others: Fraction) -> tuple[Floats, Fraction]:
    """Count weights in the largest unit that makes them and ``others`` whole.

    For zero weights that is the rate itself. Weights with too many digits, such as
    random ones, stay as they are, with a unit of 1.
    """
    values = np.unique(W) if W.any() else np.empty(0)
    top, bottom, largest = 0, 1, Fraction(0)
    for number in chain(others, map(decimal, values)):
        top, bottom = gcd(top, number.numerator), lcm(bottom, number.denominator)
        largest = max(largest, abs(number))
        if largest * bottom > LARGEST * top:
            return W, ONE
    unit = Fraction(top or 1, bottom)
    if len(values):
        whole = np.array([float(decimal(value) / unit) for value in values])
        W = whole[np.searchsorted(values, W)]
    return W, unit


def from_units(values: Floats, unit: Fraction) -> Floats:
    """Return the floats nearest to so many units: 3 tenths is 0.3."""
    if unit == 1:
        return values
    exact = max(unit.numerator, unit.denominator) <= LARGEST
    top, bottom = (unit.numerator, unit.denominator) if exact else (float(unit), 1)
    with np.errstate(over="ignore"):
        scaled = values * top / bottom
    if not np.isfinite(scaled).all():
        raise ValueError(OVERFLOW)
    return scaled
