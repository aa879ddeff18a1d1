"""Exact arithmetic for the many lattice points whose margin the floats leave open."""

import math
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from gmpy2 import mpq

from numeric.berry.additive import exact_payoffs, weighted_worths
from numeric.berry.engine import exact_delta
from numeric.berry.priors import Prior
from numeric.berry.search.balls import Array, BetaArms
from numeric.berry.search.terms import Term

# The exact work that one pass may ask for, in states. It is some tens of seconds.
BUDGET = 10**8
# Beyond this a layer of exact integers takes too much memory.
LONGEST_EXACT_PASS = 200

_STATES_A_BLOCK = 100
_SHORT = 2


def exact_values(term: Term, horizons: Array, states: Array, **deltas: Array) -> Array:
    """The term at each state (r, r', l, l'), as gmpy2 fractions."""
    n, r, r_prime, l, l_prime = _as_fractions(np.vstack([horizons, states]))
    scope = SimpleNamespace(N=n, right=BetaArms(r, r_prime), left=BetaArms(l, l_prime), **deltas)
    return np.broadcast_to(np.asarray(term.evaluate(scope, _exact), object), horizons.shape)


def _as_fractions(integers: Array) -> Array:
    return np.array([mpq(n) for n in range(integers.max() + 1)], object)[integers]


def _exact(value: Any) -> Any:
    return value if isinstance(value, np.ndarray) else mpq(value)


def exact_signs(values: Array) -> Array:
    signs = np.zeros(len(values), np.int64)
    nonzero = np.flatnonzero(values)
    signs[nonzero] = np.where(values[nonzero] > 0, 1, -1)
    return signs


def is_plain(horizons: Array, states: Array) -> Array:
    """Where Δ costs next to nothing: few pulls are left, or the arms are identical."""
    plain: Array = (horizons <= _SHORT) | (states[:2] == states[2:]).all(axis=0)
    return plain


def affordable(horizons: Array, states: Array) -> Array:
    """Which states of one pass `exact_deltas` can solve within the budget, shortest first."""
    if _cost_together(horizons, states) <= BUDGET:
        return np.ones(len(horizons), bool)
    order = np.argsort(horizons, kind="stable")
    within = np.empty(len(horizons), bool)
    within[order] = np.cumsum(_costs_alone(horizons[order])) <= BUDGET
    return within


def exact_deltas(horizons: Array, states: Array) -> Array:
    """Δ for states of one pass: one at a time, or from one exact pass if that is cheaper."""
    deltas = np.full(len(horizons), mpq(0), object)
    for n in range(1, _SHORT + 1):
        if (short := np.flatnonzero(horizons == n)).size:
            deltas[short] = _recursion(n, *_as_fractions(states[:, short]))
    rest = np.flatnonzero(~is_plain(horizons, states))
    horizons, states = horizons[rest], states[:, rest]
    if rest.size and _cost_together(horizons, states) < _costs_alone(horizons).sum():
        deltas[rest] = _from_one_pass(horizons, states)
    else:
        cases = zip(horizons.tolist(), states.T.tolist(), strict=True)
        deltas[rest] = [mpq(exact_delta(n, Prior(*x[:2]), Prior(*x[2:]))) for n, x in cases]
    return deltas


def _recursion(horizon: int, r: Array, r_prime: Array, l: Array, l_prime: Array) -> Any:
    """Recursion (12) on whole arrays of priors. It takes 4^N steps."""
    p, q = r / (r + r_prime), l / (l + l_prime)
    if horizon == 1:
        return p - q
    after = partial(_recursion, horizon - 1)
    return (
        p * np.maximum(after(r + 1, r_prime, l, l_prime), 0)
        + (1 - p) * np.maximum(after(r, r_prime + 1, l, l_prime), 0)
        + q * np.minimum(after(r, r_prime, l + 1, l_prime), 0)
        + (1 - q) * np.minimum(after(r, r_prime, l, l_prime + 1), 0)
    )


def _pass_length(horizons: Array, states: Array) -> int:
    return int(horizons[0] + states[:, 0].sum() - 4)


def _costs_alone(horizons: Array) -> Array:
    costs: Array = (horizons + 2.0) ** 4 / 24 + _STATES_A_BLOCK * (horizons + 2.0) ** 2
    return costs


def _cost_together(horizons: Array, states: Array) -> float:
    length = _pass_length(horizons, states)
    if length > LONGEST_EXACT_PASS:
        return math.inf
    layers = range(length - int(horizons.max()), length + 1)
    return sum(math.comb(k + 3, 3) + _STATES_A_BLOCK * k for k in (*layers, length))


def _from_one_pass(horizons: Array, states: Array) -> Array:
    length = _pass_length(horizons, states)
    blocks = horizons * length + states[0] + states[1] - 2
    order = np.argsort(blocks)
    starts = np.searchsorted(blocks[order], np.arange((length + 1) ** 2))
    # One over the probability of a sequence of n outcomes with s successes.
    rarity = np.array(
        [[(n + 1) * math.comb(n, s) for s in range(length)] for n in range(length)], object
    )

    deltas = np.empty(len(horizons), object)
    payoffs, denominator = exact_payoffs(length, Prior(1, 1), Prior(1, 1))
    unit, longest = mpq(1, denominator), horizons.max()
    for right, left in weighted_worths(payoffs):
        a, b = right.shape[0] - 1, right.shape[1] - 1
        if length - a - b > longest:
            break
        block = (length - a - b) * length + a
        chosen = order[starts[block] : starts[block + 1]]
        s, t = states[0, chosen] - 1, states[2, chosen] - 1
        deltas[chosen] = (right[s, t] - left[s, t]) * rarity[a, s] * rarity[b, t] * unit
    return deltas
