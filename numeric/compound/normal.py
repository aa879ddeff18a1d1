"""The distance between two normal laws, which the thesis's Lemma A1 bounds."""

import math


def normal_distance(dimension: int, scale: float, shift: float) -> float:
    """The L1 distance, from 0 to 2, between N(0, I) and N(shift·e_1, scale²·I).

    Unless the scale is 1, one density exceeds the other on a ball, whose mass under each law is a
    noncentral chi-square probability.

    >>> round(normal_distance(2, 2, 1), 6)
    1.036965
    """
    from scipy.special import chndtr

    if scale == 1:
        return 2 * math.erf(abs(shift) / math.sqrt(8))
    stretch = scale**2 - 1
    centre = shift / stretch
    reach = 2 * dimension * math.log(scale) / stretch + centre**2
    first = chndtr(reach * scale**2, dimension, centre**2)
    return 2 * abs(float(first - chndtr(reach, dimension, (centre * scale) ** 2)))
