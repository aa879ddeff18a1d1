"""The box argument of docs/box-proof.md once more, in python-flint.

It is a second route on purpose: it imports nothing from the prover, and is written from the
mathematics, top down. A state is (i, j, s, t), the successes and failures on the right and left.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from verify.certificates.linear_models import ONE, ZERO, Model, mixture

Box: TypeAlias = Sequence[Sequence[float]]
State: TypeAlias = tuple[int, int, int, int]

BITS = 64
# The two arithmetics overestimate differently, so a box may be cut into eighths this often.
REFINEMENTS = 2


class _Arm(NamedTuple):
    """The weights of the outcomes, and the mean less p. `plain` weights sum to 1."""

    success: Model
    failure: Model
    mean: Model
    plain: bool

    def expected(self, won: Model, lost: Model) -> Model:
        if self.plain:
            return mixture(self.success, won, lost)
        return self.success * won + self.failure * lost

    def at_most(self, won: arb, lost: arb) -> arb:
        if self.plain:
            return (self.success.range * (won - lost) + lost).upper()
        return (self.success.times(won) + self.failure.times(lost)).range.upper()


def sign_on(
    horizon: int, box: Box, ratio: Fraction = Fraction(0), refinements: int = REFINEMENTS
) -> int | None:
    """1 if Δ_N > ratio·Δ_2 inside the box, −1 if the reverse holds on part of it, else None.

    >>> sign_on(3, [(0.5, 0.625), (0.5, 0.625), (0.875, 1)])
    1
    """
    with ctx.workprec(BITS):
        second = ONE if box[2][1] == 1 else ONE - Model.variable(2, *box[2])
        factor = arb(fmpq(ratio.numerator, ratio.denominator))
        surplus = (enclosure(horizon, box) - second.times(factor)).range
    if surplus > 0 or surplus < 0:
        return 1 if surplus > 0 else -1
    if not refinements:
        return None
    halves = [[(low, (low + high) / 2), ((low + high) / 2, high)] for low, high in box]
    signs = {sign_on(horizon, part, ratio, refinements - 1) for part in product(*halves)}
    return -1 if -1 in signs else None if None in signs else 1


def enclosure(horizon: int, box: Box) -> Model:
    """Δ_N/Δ_2 if the box touches z = 1, and otherwise Δ_N/(xpq)."""
    p, x, z = (Model.variable(axis, *side) for axis, side in enumerate(box))
    at_face = box[2][1] == 1

    def damping(spread: Model, pulls: int) -> Model:
        return (ONE + spread.times(max(pulls - 1, 0))).inverse()

    right = _arms(p, x, lambda n: damping(x, n))
    left = _arms(p, x, lambda n: z * damping(x * z, n))
    parts, value = _values(horizon, right, right if at_face else left, theorem_2=at_face)
    if not at_face:
        return value((0, 0, 0, 0))
    drift = _arms(p, x, lambda n: -damping(x, n) * damping(x * z, n), constants=0)
    return _root_quotient(horizon, 1 - arb(box[2][0]), (right, left, drift), parts, value)


Arms: TypeAlias = Callable[[int, int, int, int], _Arm]


def _arms(p: Model, x: Model, rate: Callable[[int], Model], constants: int = 1) -> Arms:
    """An arm, from its own counts and the other's. Its mean is p + x·(wins − pulls·p)·rate."""
    rate, one = cache(rate), ONE.times(constants)

    @cache
    def arm(wins: int, losses: int, any_win: bool, any_loss: bool) -> _Arm:
        pulls = wins + losses
        surplus, step = ONE.times(wins) - p.times(pulls), x * rate(pulls)
        success = p.times(constants) + surplus * step
        # With no win the chance of one is p·a/(a + n), and with no loss that of one is q·a/(a + n).
        untouched = one - step.times(pulls)
        if not (any_win and any_loss):
            surplus = ONE.times(wins - losses)
        weights = success if any_win else untouched, one - success if any_loss else untouched
        return _Arm(*weights, surplus * rate(pulls), any_win and any_loss)

    return lambda i, j, s, t: arm(i, j, i + s > 0, j + t > 0)


def _children(state: State) -> tuple[State, State, State, State]:
    i, j, s, t = state
    return (i + 1, j, s, t), (i, j + 1, s, t), (i, j, s + 1, t), (i, j, s, t + 1)


def _mirror(state: State) -> State:
    i, j, s, t = state
    return s, t, i, j


def _dominates(state: State) -> bool:
    """The hypothesis of Theorem 2, for arms with one prior."""
    i, j, s, t = state
    return i >= s and j <= t


Values: TypeAlias = Callable[[State], Model]
Parts: TypeAlias = Callable[[State], tuple[Model, Model]]


def _twelve(right: _Arm, left: _Arm, parts: Parts, state: State) -> Model:
    a, b, c, d = map(parts, _children(state))
    return right.expected(a[0], b[0]) - left.expected(c[1], d[1])


def _values(horizon: int, right: Arms, left: Arms, *, theorem_2: bool) -> tuple[Parts, Values]:
    @cache
    def value(state: State) -> Model:
        arms = right(*state), left(*_mirror(state))
        if sum(state) == horizon - 1:
            return arms[0].mean - arms[1].mean
        return _twelve(*arms, parts, state)

    @cache
    def parts(state: State) -> tuple[Model, Model]:
        """max(e, 0) and max(−e, 0)."""
        ahead, behind = theorem_2 and _dominates(state), theorem_2 and _dominates(_mirror(state))
        if ahead or behind:
            return ZERO if behind else value(state), ZERO if ahead else -value(state)
        return value(state).positive_part(), (-value(state)).positive_part()

    return parts, value


def _root_quotient(
    horizon: int, height: arb, arms: tuple[Arms, Arms, Arms], parts: Parts, value: Values
) -> Model:
    right, left, drift = arms

    @cache
    def source(state: State) -> Model:
        arm = drift(*_mirror(state))
        if sum(state) == horizon - 1:
            return -arm.mean
        won, lost = (parts(child)[1] for child in _children(state)[2:])
        return arm.success * (lost - won) if arm.plain else -arm.expected(won, lost)

    @cache
    def cap(state: State, sign: int) -> tuple[arb, arb]:
        """The expected sums of max(sign·source, 0), down the left arm and over all states."""
        own = (sign * source(state).range).upper().max(arb(0))
        if sum(state) == horizon - 1:
            return own, own
        a, b, c, d = (cap(child, sign) for child in _children(state))
        down_left = own + left(*_mirror(state)).at_most(c[0], d[0])
        return down_left, down_left + right(*state).at_most(a[1], b[1])

    def quotient(state: State) -> Model:
        if sum(state) == horizon - 1:
            return source(state)
        q = _twelve(right(*state), left(*_mirror(state)), quotient_parts, state) + source(state)
        capped = q.range.intersection(cap(state, 1)[1].union(-cap(state, -1)[1]))
        return Model(capped) if 2 * capped.rad() < 2 * q.ball.rad() + q.sway.rad() else q

    @cache
    def quotient_parts(state: State) -> tuple[Model, Model]:
        q, face = quotient(state), value(state).range
        ahead, behind = _dominates(state), _dominates(_mirror(state))
        if ahead and behind:
            return q.positive_part(), (-q).positive_part()
        # How far the value at z = 1 is surely above 0, or surely below it, for each unit of height.
        above = (face.lower() / height).max(arb(0)) if ahead or face >= 0 else None
        below = (-face.upper() / height).max(arb(0)) if behind or face <= 0 else None
        return _quotient_part(q, above, below), _quotient_part(-q, below, above)

    return quotient((0, 0, 0, 0))


def _quotient_part(q: Model, above: arb | None, below: arb | None) -> Model:
    """The quotient of max(e, 0), from that of e."""
    if above is not None:  # it lies between q and max(q, −above)
        return Model(q.ball.union(q.ball.max(q.sway.upper() - above)), q.slopes)
    if below is not None:  # it lies between 0 and max(q − below, 0)
        excess = q.range - below
        return ZERO if excess <= 0 else Model(excess.upper().union(arb(0)))
    return Model(q.range.union(arb(0)))
