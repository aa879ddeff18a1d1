"""Recursion (12) on a box of the cube, one state at a time.

The priors are Beta(pa, qa) and Beta(pb, qb), with q = 1 − p, x = 1/(1 + a) and xz = 1/(1 + b).
A state's value e is its Δ divided by x, by p until a success is seen, and by q until a failure is.
On a box that touches the face z = 1, e is enclosed on that face alone, and beside it the quotient
Q = (e(z) − e(1))/(1 − z). docs/box-proof.md derives every formula here.
"""

from typing import NamedTuple

from numeric.berry.boxes.forms import (
    ONE,
    SLACK,
    ZERO,
    Form,
    average,
    average_at_most,
    coordinate,
    positive_part,
    quotient_of_positive_part,
    reciprocal,
    within,
)
from numeric.berry.boxes.tracing import Cell, Number, larger, select, smaller, traced, when

# Offsets, in vectors. A box holds its six ends, and in the end its result.
FORM = 5
BOX = 6
# What an arm's record holds: the weights of its two outcomes, and its mean less p, scaled as e is.
_SUCCESS, _FAILURE, _MEAN, _RECORD = range(0, 4 * FORM, FORM)
# An entry has the record of some successes and failures on each arm, and the left one's quotient.
_RIGHT, _LEFT, _LEFT_QUOTIENT, ENTRY = range(0, 4 * _RECORD, _RECORD)
# A state holds max(e, 0) and max(−e, 0), their quotients, and two `_Cap`s.
_AHEAD, _BEHIND, STATE = range(0, 3 * FORM, FORM)
_AHEAD_QUOTIENT, _BEHIND_QUOTIENT, _CEILING = range(STATE, STATE + 3 * FORM, FORM)
_FLOOR = _CEILING + 2
FACE_STATE = _FLOOR + 2

_UP = 1.0 + SLACK  # lifts a rounded sum of non-negative terms above the true one


class _Cap(NamedTuple):
    """Bounds on the expected sum of the sources of ±Q: down the left arm, and over all states."""

    left_only: Number
    total: Number


class _Step(NamedTuple):
    """A state, which overwrites its child after a left failure, with its entries and children."""

    state: Cell
    right: Cell
    left: Cell
    right_won: Cell
    right_lost: Cell
    left_won: Cell
    last: Number
    rescaled: Number


def _read(cell: Cell) -> Form:
    return Form(*(cell[field] for field in range(FORM)))


def _write(cell: Cell, numbers: tuple[Number, ...]) -> None:
    for field, number in enumerate(numbers):
        cell[field] = number


@traced
def fill_rates(rates: Cell, box: Cell, pulls: Number) -> None:
    """After n pulls with i successes an arm's mean is p + x·(i − np)·rate."""
    x, z = coordinate("x", box[2], box[3]), coordinate("z", box[4], box[5])
    others = Form(larger(pulls - 1.0, 0.0))
    right, left = (reciprocal(ONE + others * spread) for spread in (x, x * z))
    for place, rate in enumerate((right, z * left, -(right * left))):
        _write(rates + place * FORM, rate)


@traced
def fill_entry(
    entry: Cell,
    rates: Cell,
    box: Cell,
    pulls: Number,
    successes: Number,
    no_success: Number,
    no_failure: Number,
) -> None:
    p, x, n = coordinate("p", box[0], box[1]), coordinate("x", box[2], box[3]), Form(pulls)
    surplus = Form(successes) - n * p
    scaled_surplus = when(
        no_success, lambda: -n, lambda: when(no_failure, lambda: n, lambda: surplus)
    )

    def fill(record: Cell, rate: Form, prior_mean: Form, one: Form) -> None:
        success = prior_mean + surplus * (x * rate)
        prior_share = one - n * (x * rate)
        _write(record + _SUCCESS, when(no_success, lambda: prior_share, lambda: success))
        _write(record + _FAILURE, when(no_failure, lambda: prior_share, lambda: one - success))
        _write(record + _MEAN, scaled_surplus * rate)

    fill(entry + _RIGHT, _read(rates), p, ONE)
    fill(entry + _LEFT, _read(rates + FORM), p, ONE)
    fill(entry + _LEFT_QUOTIENT, _read(rates + 2 * FORM), ZERO, ZERO)  # constants have quotient 0


@traced
def update(*step: Number) -> None:
    """The value of one state, on a box that stays below z = 1."""
    at = _Step(*step)
    value = _value(at, _LEFT)
    _write_parts(at.state, value, *value.bounds)


@traced
def update_at_face(box: Cell, no_worse: Number, no_better: Number, *step: Number) -> None:
    """The value of one state at z = 1, where the arms share a prior, and its quotient.

    `no_worse` says that the right arm has no fewer successes and no more failures than the left,
    and `no_better` the reverse. Theorem 2 then gives the sign of the value.
    """
    at = _Step(*step)
    value = _value(at, _RIGHT)
    low, high = value.bounds
    low, high = select(no_worse, larger(low, 0.0), low), select(no_better, smaller(high, 0.0), high)
    quotient, ceiling, floor = _quotient(at)

    def part(q: Form, low: Number, high: Number) -> Form:
        return when(
            no_worse & no_better,
            lambda: positive_part(q, *q.bounds),
            lambda: quotient_of_positive_part(q, low, high, 1.0 - box[4]),
        )

    _write_parts(at.state, value, low, high)
    _write(at.state + _AHEAD_QUOTIENT, part(quotient, low, high))
    _write(at.state + _BEHIND_QUOTIENT, part(-quotient, -high, -low))
    _write(at.state + _CEILING, ceiling)
    _write(at.state + _FLOOR, floor)


@traced
def finish(box: Cell, *step: Number) -> None:
    _write(box, _value(_Step(*step), _LEFT))


@traced
def finish_at_face(box: Cell, *step: Number) -> None:
    _write(box, _quotient(_Step(*step))[0])


def _write_parts(state: Cell, value: Form, low: Number, high: Number) -> None:
    _write(state + _AHEAD, positive_part(value, low, high))
    _write(state + _BEHIND, positive_part(-value, -high, -low))


def _value(at: _Step, left_record: int) -> Form:
    left = at.left + left_record
    return when(
        at.last,
        lambda: _read(at.right + _MEAN) - _read(left + _MEAN),
        lambda: _difference(at, left, _AHEAD, _BEHIND),
    )


def _difference(at: _Step, left: Cell, ahead: int, behind: int) -> Form:
    """The right-hand side of (12)."""
    gain = _expected(at.right, at.right_won + ahead, at.right_lost + ahead, at.rescaled)
    return gain - _expected(left, at.left_won + behind, at.state + behind, at.rescaled)


def _expected(record: Cell, won: Cell, lost: Cell, rescaled: Number) -> Form:
    def averaged() -> Form:
        return average(_read(record + _SUCCESS), _read(won), _read(lost))

    return when(
        rescaled,
        lambda: _weighted(record, _read(won), _read(lost)),
        lambda: when(_either_counts(won, lost), averaged, lambda: ZERO),
    )


def _weighted(record: Cell, won: Form, lost: Form) -> Form:
    """Until both outcomes have been seen, the scale changes and the weights do not sum to 1."""
    return _read(record + _SUCCESS) * won + _read(record + _FAILURE) * lost


def _either_counts(won: Cell, lost: Cell) -> Number:
    """Every operation pads, so a part has no radius only if it is exactly 0."""
    return _read(won).radius + _read(lost).radius > 0.0


def _quotient(at: _Step) -> tuple[Form, _Cap, _Cap]:
    source = -when(at.last, lambda: _read(at.left + _LEFT_QUOTIENT + _MEAN), lambda: _drift(at))
    least, most = source.bounds
    ceiling, floor = _cap(at, _CEILING, most), _cap(at, _FLOOR, -least)

    def recursion() -> Form:
        inherited = _difference(at, at.left + _LEFT, _AHEAD_QUOTIENT, _BEHIND_QUOTIENT)
        return within(inherited + source, -floor.total, ceiling.total)

    return when(at.last, lambda: source, recursion), ceiling, floor


def _drift(at: _Step) -> Form:
    """The product rule's second term: the quotients of the left weights, times values at z = 1."""
    record, won, lost = at.left + _LEFT_QUOTIENT, at.left_won + _BEHIND, at.state + _BEHIND

    def opposite() -> Form:
        return _read(record + _SUCCESS) * (_read(won) - _read(lost))

    return when(
        at.rescaled,
        lambda: _weighted(record, _read(won), _read(lost)),
        lambda: when(_either_counts(won, lost), opposite, lambda: ZERO),
    )


def _cap(at: _Step, place: int, source: Number) -> _Cap:
    own = larger(source, 0.0)

    def summed(expected: Number) -> _Cap:
        left_only = own + expected(at.left + _LEFT, at.left_won[place], at.state[place])
        onward = expected(at.right, at.right_won[place + 1], at.right_lost[place + 1])
        return _Cap(left_only * _UP, (left_only + onward) * _UP)

    def weighted(record: Cell, won: Number, lost: Number) -> Number:
        return _weighted(record, Form(won), Form(lost)).bounds[1]

    def averaged(record: Cell, won: Number, lost: Number) -> Number:
        return average_at_most(_read(record + _SUCCESS), won, lost)

    return when(
        at.last,
        lambda: _Cap(own, own),
        lambda: when(at.rescaled, lambda: summed(weighted), lambda: summed(averaged)),
    )
