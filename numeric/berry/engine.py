"""Δ_N, W_N and the optimal arm, with proved error bounds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from numeric.berry.additive import exact_worths, fixed_point_bits, rounded_worths
from numeric.berry.enclosure import Enclosure
from numeric.berry.priors import Prior
from numeric.errors import InputError, require_count, require_memory

MAX_HORIZON = 100_000
MAX_DIGITS = 100_000
MAX_THREADS = 1024

# Up to here integers finish before the compiled kernel has loaded.
_SMALL_HORIZON = 80
_SMALL_HORIZON_DIGITS = 20
# Settling quadruples the digits, so after the kernel its first attempt has 24.
_KERNEL_DIGITS = 6
# Settling an open sign may add about this many bits in all, which takes some tens of seconds.
_SETTLING_WORK = 3e11
_MOST_SETTLING_DIGITS = 5000
_OBJECT_BITS = 400


@dataclass(frozen=True)
class Solution:
    """`delta` is Δ_N = W_N^R − W_N^L, and `value` is W_N, the larger of the two."""

    horizon: int
    delta: Enclosure
    value: Enclosure
    method: str

    @property
    def sign(self) -> int | None:
        return self.delta.sign

    @property
    def arm(self) -> str:
        """The optimal first pull: "right", "left", "either" or "undecided"."""
        return {1: "right", -1: "left", 0: "either", None: "undecided"}[self.sign]


def solve(
    horizon: int,
    right: Prior,
    left: Prior,
    *,
    exact: bool = False,
    digits: int | None = None,
    threads: int | None = None,
) -> Solution:
    """Solve the bandit with `horizon` pulls left.

    By default the fastest arithmetic is used; `digits=D` gives enclosures narrower than 10^-D, and
    `exact=True` gives fractions. While the enclosure leaves the sign of Δ_N open, precision rises,
    as far as some tens of seconds allow.

    >>> solve(4, Prior(4, 3), Prior(1, 1), exact=True).delta
    -1/42
    >>> solve(12, Prior(1, 1), Prior(2, 2)).arm
    'right'
    """
    return next(solve_each([horizon], right, left, exact=exact, digits=digits, threads=threads))


def solve_each(
    horizons: Sequence[int],
    right: Prior,
    left: Prior,
    *,
    exact: bool = False,
    digits: int | None = None,
    threads: int | None = None,
) -> Iterator[Solution]:
    """`solve` at each horizon in turn. All are vetted before the first is solved.

    >>> [s.delta for s in solve_each(range(1, 4), Prior(1, 1), Prior(2, 2), exact=True)]
    [0, 1/30, 1/20]
    """
    horizons = [require_horizon(n, right, left, exact=exact, digits=digits) for n in horizons]
    if threads is not None:
        require_count(threads, "the number of threads", most=MAX_THREADS)
    compiled = digits is None and sum(n**4 for n in horizons) > _SMALL_HORIZON**4
    digits = digits or _SMALL_HORIZON_DIGITS

    def solve_one(horizon: int) -> Solution:
        if exact:
            return _solve_exactly(horizon, right, left)
        if compiled:
            from numeric.berry.band.solver import enclose

            solution = Solution(horizon, *enclose(horizon, right, left, threads), "float64 band")
            return _settled(solution, right, left, _KERNEL_DIGITS)
        return _settled(_solve_to_digits(horizon, right, left, digits), right, left, digits)

    return map(solve_one, horizons)


def exact_delta(horizon: int, right: Prior, left: Prior) -> Fraction:
    """Δ_N for rational priors.

    >>> exact_delta(2, Prior(1, 1), Prior(2, 2))
    Fraction(1, 30)
    """
    return solve(horizon, right, left, exact=True).delta.lower


def require_horizon(
    horizon: int, right: Prior, left: Prior, *, exact: bool = False, digits: int | None = None
) -> int:
    """Refuse, before any work, a request that is malformed or cannot fit in memory."""
    horizon = require_count(horizon, "the horizon N")
    if horizon > MAX_HORIZON:
        raise InputError(f"a horizon beyond N = {MAX_HORIZON:,} cannot fit in memory")
    if not isinstance(right, Prior) or not isinstance(left, Prior):
        raise InputError("each arm needs a Prior, such as Prior(1, 1)")
    if exact and digits is not None:
        raise InputError("ask for an exact value or for digits, not both")
    if exact:
        right.require_exact()
        left.require_exact()
        needed = _integer_bytes(horizon, _exact_bits(horizon, right, left))
    elif digits is not None:
        digits = require_count(digits, "the number of digits", most=MAX_DIGITS)
        needed = _integer_bytes(horizon, _digit_bits(horizon, digits))
    else:
        needed = band_bytes(horizon)
    if needed > 1e7:  # asking the system costs more than a small job does
        require_memory(needed, f"the horizon N = {horizon:,}")
    return horizon


def band_bytes(horizon: int) -> float:
    """The compiled kernel's memory: the band is a share of the states that falls like 1/√N."""
    return float(4 * horizon**2.5 + 200 * horizon**2)


def _integer_bytes(horizon: int, bits: int) -> float:
    return math.comb(horizon + 3, 3) * (bits + _OBJECT_BITS) / 7


def _exact_bits(horizon: int, right: Prior, left: Prior) -> int:
    """Roughly the length of the common denominator."""

    def bits_of(prior: Prior) -> int:
        if prior.is_beta:
            unit = math.lcm(prior.successes.denominator, prior.failures.denominator)
            return horizon * math.ceil(unit * (prior.observations + 1)).bit_length()
        unit = math.lcm(*(x.denominator for x, _ in prior.support))
        return horizon * unit.bit_length() + prior.weight_bits

    return bits_of(right) + bits_of(left)


def _accuracy_bits(digits: int) -> int:
    """Enough for each worth that their difference is enclosed to a width below 10^-digits / 4."""
    return math.ceil(digits * math.log2(10)) + 5


def _digit_bits(horizon: int, digits: int) -> int:
    return fixed_point_bits(horizon, _accuracy_bits(digits))


def _solve_exactly(horizon: int, right: Prior, left: Prior) -> Solution:
    return _solution(horizon, exact_worths(horizon, right, left), Fraction(0), "exact integers")


def _solve_to_digits(horizon: int, right: Prior, left: Prior, digits: int) -> Solution:
    bits = _accuracy_bits(digits)
    worths = rounded_worths(horizon, right, left, bits)
    return _solution(horizon, worths, Fraction(1, 2**bits), f"{digits}-digit fixed point")


def _solution(
    horizon: int, worths: tuple[Fraction, Fraction], radius: Fraction, method: str
) -> Solution:
    delta = Enclosure.around(worths[0] - worths[1], 2 * radius)
    return Solution(horizon, delta, Enclosure.around(max(worths), radius), method)


def _settled(solution: Solution, right: Prior, left: Prior, digits: int) -> Solution:
    """Raise the precision until the sign is known or the next attempt would cost too much."""
    horizon = solution.horizon
    if solution.sign is not None:
        return solution
    if _same_law(right, left):
        method = f"{solution.method}; Δ by symmetry"
        return replace(solution, delta=Enclosure.around(Fraction(0)), method=method)

    states = math.comb(horizon + 3, 4)
    rational = right.has_exact_weights and left.has_exact_weights
    exact_bits = _exact_bits(horizon, right, left) if rational else math.inf
    work = 0.0
    while solution.sign is None:
        digits *= 4
        bits = _digit_bits(horizon, digits)
        last_attempt = digits > _MOST_SETTLING_DIGITS
        use_exact = rational and (exact_bits <= 4 * bits or last_attempt)
        work += states * ((exact_bits if use_exact else bits) + 4 * _OBJECT_BITS)
        if work > _SETTLING_WORK or (last_attempt and not use_exact):
            break
        if use_exact:
            return _solve_exactly(horizon, right, left)
        solution = _solve_to_digits(horizon, right, left, digits)
    return solution


def _same_law(right: Prior, left: Prior) -> bool:
    if right == left:
        return True
    comparable = all(not prior.is_beta and prior.has_exact_weights for prior in (right, left))
    return comparable and right.weights() == left.weights()
