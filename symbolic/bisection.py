"""Inequalities between elementary functions, proved on a box by bisection with rigorous bounds."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbolic.boxes import (
    Box,
    Point,
    box_at,
    centre_of,
    describe,
    exact_ball,
    halves,
    read_range,
    sample_points,
)
from symbolic.ranges import Range, UnboundedError, bounds, hull
from symbolic.reading import read_statement, require_exact_reals
from symbolic.smt import prove_holds
from symbolic.verdicts import Proved, Refuted, Unsettled, Verdict

DEFAULT_WORK = 1_000_000
_METHOD = "bisection in ball arithmetic"
_BITS = 192
_SOLVER_SECONDS = 2
_LARGEST_SOLVED_DEGREE = 20
_NARROWEST = Fraction(1, 2**64)
# Monotonicity is sought this many derivatives deep. Where the sides touch, only derivatives can
# settle the box, so the search goes deeper, as far as the number of variables allows.
_DEPTH = 2
_DEPTH_AT_CONTACT = {1: 12, 2: 5, 3: 3}
_LARGEST_EXPONENT = 10_000
_LARGEST_DIFFERENTIATED = 1000
# sympy takes about this many times as long to rewrite a term as it takes to bound it.
_REWRITING_COST = 20


def prove_on_box(
    inequality: sp.Basic, box: Mapping[sp.Symbol, tuple[Any, Any]], *, work: int = DEFAULT_WORK
) -> Verdict:
    """Prove that both sides are defined and the inequality holds on a closed rational box.

    The sides may touch at rational points and along faces of the box, if they are smooth there.
    Rational functions may touch anywhere. A refutation names a rational point. The search ends,
    unsettled, once it has evaluated about `work` terms, which takes a few seconds by default.

    >>> x = sp.Symbol("x", real=True)
    >>> type(prove_on_box(sp.exp(x) >= 1 + x, {x: (-1, 2)})).__name__
    'Proved'
    >>> prove_on_box(sp.log(1 + x) >= x - x**2 / 2, {x: (sp.Rational(-1, 2), 1)}).witness["x"]
    Fraction(-1, 2)
    """
    inequality = read_statement(inequality)
    whole = {symbol: read_range(symbol, ends) for symbol, ends in box.items()}
    require_exact_reals(inequality, *whole)
    if missing := sorted(map(str, inequality.free_symbols - whole.keys())):
        raise ValueError(f"the box gives no range for {', '.join(missing)}")
    if inequality in (sp.true, sp.false):  # sympy has decided it from the symbols' assumptions
        larger, smaller, strict = sp.S.Zero, sp.S.Zero, inequality is sp.false
    elif isinstance(inequality, sp.Ge | sp.Gt | sp.Le | sp.Lt):
        larger, smaller = inequality.gts, inequality.lts
        strict = isinstance(inequality, sp.Gt | sp.Lt)
    else:
        raise TypeError(f"expected one inequality with <, <=, > or >=, not {inequality}")

    limits = r",\; ".join(
        r" \leq ".join(sp.latex(sp.sympify(part)) for part in (low, symbol, high))
        for symbol, (low, high) in whole.items()
    )
    formula = sp.latex(inequality) + (rf"\quad\text{{for }} {limits}" if whole else "")
    details: dict[str, Any] = {"method": _METHOD, "formulas": (formula,)}
    # z3 also settles sides that touch along a curve or at an irrational point.
    if whole and _is_algebraic(inequality):
        inside = [(x >= low) & (x <= high) for x, (low, high) in whole.items()]
        if isinstance(verdict := prove_holds(inequality, inside, seconds=_SOLVER_SECONDS), Proved):
            return replace(verdict, formulas=(formula,), scope=describe(whole))
    with ctx.workprec(_BITS):
        try:
            return _bisect(_Search(larger, smaller, strict, work), whole, details)
        except NotImplementedError as error:
            return Unsettled(reason=str(error), **details)


def _is_algebraic(inequality: sp.Basic) -> bool:
    """Whether it needs only arithmetic of low degree, absolute values, maxima and minima."""
    return all(
        isinstance(part, sp.Symbol | sp.Rational | sp.Add | sp.Mul | sp.Abs | sp.Max | sp.Min)
        or (part.is_Pow and part.exp.is_Integer and abs(part.exp) <= _LARGEST_SOLVED_DEGREE)
        for side in inequality.args
        for part in sp.preorder_traversal(side)
    )


def _bisect(search: "_Search", whole: Box, details: dict[str, Any]) -> Verdict:
    # Widest boxes first, so that one hard spot cannot hide a counterexample elsewhere.
    pending, pieces, too_narrow = deque([whole]), 0, []
    while pending and search.work > 0:
        box = pending.popleft()
        for point in sample_points(box):
            try:
                if witness := search.violation(point):
                    return Refuted(witness=witness, **details)
            except UnboundedError:
                reason = f"a side could not be evaluated at {describe(box_at(point))}"
                return Unsettled(reason=reason, **details)
        shares = {x: (b - a) / (whole[x][1] - whole[x][0]) for x, (a, b) in box.items() if a < b}
        if search.holds_on(box):
            pieces += 1
        elif max(shares.values(), default=0) < _NARROWEST:
            too_narrow.append(box)
        else:
            pending += halves(box, max(shares, key=shares.__getitem__))
    if left := too_narrow or pending:
        cause = "the sides are too close to tell apart" if too_narrow else "the work ran out"
        centre = ", ".join(f"{x} = {sp.N(sp.sympify(v), 6)}" for x, v in centre_of(left[0]).items())
        return Unsettled(reason=f"{cause} near {centre}" if centre else cause, **details)
    return Proved(
        scope=describe(whole) or "the stated numbers",
        trusts=("arb", "sympy"),
        steps=(f"Bounds and monotonicity settle the box in {pieces} part(s).",),
        **details,
    )


class _Search:
    """The question whether larger ≥ smaller, and the work that may still be spent on it."""

    def __init__(self, larger: sp.Expr, smaller: sp.Expr, strict: bool, work: int) -> None:
        self.sides, self.strict, self.work = (larger, smaller), strict, work
        self.gap = larger - smaller
        self.sizes: dict[sp.Expr, int] = {}
        self.derivatives: dict[tuple[sp.Expr, sp.Symbol], sp.Expr] = {}

    def violation(self, point: Point) -> dict[str, object] | None:
        larger, smaller = (self.bounds(side, box_at(point)) for side in self.sides)
        touching = self.strict and larger[0] <= smaller[1] and self.vanishes(self.gap, point)
        if not (larger[1] < smaller[0] or touching):
            return None
        return {str(symbol): value for symbol, value in point.items()} | {
            "should be larger": arb.union(*larger).str(15),
            "should be smaller": arb.union(*smaller).str(15),
            "difference": "0" if touching else (arb.union(*larger) - arb.union(*smaller)).str(5),
        }

    def holds_on(self, box: Box) -> bool:
        try:
            for side in self.sides:  # their difference may have lost an undefined term
                self.bounds(side, box)
            contact = any(
                self.bounds(self.gap, box_at(point))[0] <= 0 for point in sample_points(box)
            )
        except UnboundedError:
            return False
        depth = _DEPTH_AT_CONTACT.get(len(box), _DEPTH) if contact else _DEPTH
        return self.is_positive(self.gap, box, strict=self.strict, depth=depth)

    def is_positive(self, f: sp.Expr, box: Box, *, strict: bool, depth: int) -> bool:
        """True only if f > 0 on the box, or f ≥ 0 if not `strict`. The box is not split."""
        with suppress(UnboundedError, NotImplementedError):
            low, high = self.bounds(f, box)
            if low > 0 or (low >= 0 and not strict):
                return True
            if high < 0 or self.work <= 0:
                return False
            if fixed := {x: a for x, (a, b) in box.items() if a == b and f.has(x)}:
                return self.is_positive(self.put(f, fixed), box, strict=strict, depth=depth)
            box = {x: ends for x, ends in box.items() if f.has(x)}
            if not box:
                return not strict and self.vanishes(f, {})
            if depth == 0 or self.size(f) > _LARGEST_DIFFERENTIATED:
                return False
            if any(self.bounds(f, box_at(point))[1] < 0 for point in sample_points(box)):
                return False
            f = self.without_kinks(f, box)
            return not f.has(sp.Abs, sp.Max, sp.Min) and (
                self.is_above_its_slopes(f, box) or self.rises_from_a_face(f, box, strict, depth)
            )
        return False

    def is_above_its_slopes(self, f: sp.Expr, box: Box) -> bool:
        """The mean value theorem: f cannot fall to zero between the centre and the faces."""
        with suppress(UnboundedError, NotImplementedError):
            least = self.bounds(f, box_at(centre_of(box)))[0]
            for x, (low, high) in box.items():
                steepest = max(map(abs, self.bounds(self.derivative(f, x), box)))
                least -= steepest * exact_ball((high - low) / 2)
            return least > 0
        return False

    def rises_from_a_face(self, f: sp.Expr, box: Box, strict: bool, depth: int) -> bool:
        """A monotone f is least on a face, where it may be exactly zero."""
        return any(
            self.is_positive(sign * self.derivative(f, x), box, strict=False, depth=depth - 1)
            and self.is_positive(f, box | {x: (end, end)}, strict=strict, depth=depth)
            for x, ends in box.items()
            for sign, end in zip((1, -1), ends, strict=True)
        )

    def without_kinks(self, f: sp.Expr, box: Box) -> sp.Expr:
        """f with each |·|, maximum and minimum replaced by its branch, if the box has only one."""

        def branch(kink: sp.Expr) -> sp.Expr:
            self.work -= _REWRITING_COST * self.size(kink)
            options = (kink.args[0], -kink.args[0]) if kink.func is sp.Abs else kink.args
            sign = -1 if kink.func is sp.Min else 1
            for one in options:
                if all(self.bounds(sign * (one - other), box)[0] >= 0 for other in options):
                    return one
            return kink

        return f.replace(lambda part: part.func in (sp.Abs, sp.Max, sp.Min), branch)

    def bounds(self, f: sp.Expr, box: Box) -> Range:
        self.work -= self.size(f) + len(box)
        return bounds(f, {x: hull(map(exact_ball, ends)) for x, ends in box.items()})

    def derivative(self, f: sp.Expr, x: sp.Symbol) -> sp.Expr:
        if (f, x) not in self.derivatives:
            self.derivatives[f, x] = f.diff(x)
            self.work -= _REWRITING_COST * self.size(self.derivatives[f, x])
        return self.derivatives[f, x]

    def put(self, f: sp.Expr, point: Point) -> sp.Expr:
        """f with exact values put in, or nan if sympy would multiply out a huge power."""
        self.work -= _REWRITING_COST * self.size(f)
        values = {x: sp.Rational(value) for x, value in point.items()}
        for part in sp.postorder_traversal(f):
            if part.func in (sp.Pow, sp.gamma) or (part.func is sp.exp and part.has(sp.log)):
                numbers = part.args[-1].xreplace(values).atoms(sp.Rational)
                if any(max(abs(number.p), number.q) > _LARGEST_EXPONENT for number in numbers):
                    return sp.nan
        return f.xreplace(values)

    def vanishes(self, f: sp.Expr, point: Point) -> bool:
        return bool(sp.expand(self.put(f, point), multinomial=False) == 0)

    def size(self, f: sp.Expr) -> int:
        if f not in self.sizes:
            self.sizes[f] = 1 + sum(map(self.size, f.args))
        return self.sizes[f]
