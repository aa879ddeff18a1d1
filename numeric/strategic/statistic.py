"""The statistic T of (3.6) under θ^{n,c}: its law at n, and its limit."""

from typing import Any

from numeric.errors import InputError
from numeric.rationals import Exact, rational
from numeric.strategic.lattice import Lattice, Law
from numeric.strategic.rewards import Discrete, Rewards
from numeric.strategic.strategies import Steering


def law_of_statistic(left: Rewards, right: Rewards, n: int, c: Exact = 0) -> Law:
    """The law of T after n rounds of θ^{n,c}."""
    if not (isinstance(left, Discrete) and isinstance(right, Discrete)):
        raise InputError("the law at finite n needs two rewards on each arm")
    return Lattice(left, right, Steering.knowing(left, right, n, c)).law()


def limit_of_statistic(left: Rewards, right: Rewards, c: Exact = 0) -> Any:
    """The frozen Bandit distribution that Theorem 3.2 gives as the limit of that law."""
    from numeric.strategic.distribution import bandit

    alpha, beta = (right.mean - left.mean) / 2, (left.mean + right.mean) / 2
    return bandit(float(alpha), float(beta), float(rational(c, "c")))
