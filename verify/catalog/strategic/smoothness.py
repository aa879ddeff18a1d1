"""Lemma 5.2: the derivatives of H_t(x) = E φ(Y_1), their bounds and their signs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import sympy as sp
from sympy import Derivative, Expr, exp, sqrt

from symbolic.strategic.diffusion import (
    PHI,
    Integrand,
    alpha,
    by_parts,
    c,
    first_derivative,
    kernel,
    second_derivative,
    tau,
    third_derivative,
    value,
    x,
    z,
)
from symbolic.strategic.distribution import normal_cdf
from symbolic.strategic.limits import AtInfinity, AtZero
from symbolic.strategic.notation import (
    CALCULUS,
    EXP_INCREASES,
    LEIBNIZ,
    MEAN_VALUE,
    definitions,
    equal,
    implies,
)
from symbolic.verdicts import Verdict
from verify.catalog import STRATEGIC
from verify.catalog.strategic.transition import SIDES, is_transition_density
from verify.claims import claim

Printed: TypeAlias = Callable[[], Sequence[Integrand]]

r = sp.Symbol("r", positive=True)
SMOOTH = "φ is symmetric about c and has three bounded derivatives"


def on_side(integrand: Integrand, side: int) -> Expr:
    return integrand.body.xreplace({x: c + side * r}).doit()


def differentiates(previous: Printed, printed: Printed) -> Iterator[Verdict]:
    """The x-derivative of one integral is the next, for every φ, on each side of c."""
    for side, name in SIDES.items():
        source = next(form for form in previous() if side in form.sides)
        first, *others = (form for form in printed() if side in form.sides)
        gap = side * on_side(source, side).diff(r) - on_side(first, side)
        boundary, rest = by_parts(gap)
        # Symmetry makes the odd derivatives of φ vanish at c.
        at_centre = boundary.xreplace({PHI[1]: 0, PHI[3]: 0})
        steps = [
            (f"{name.title()} of c, the integrands differ by a derivative in z.", rest),
            ("Its boundary term vanishes at z = 0, where φ′(c) = 0.", AtZero(at_centre, z)),
            ("It vanishes at ∞.", AtInfinity(boundary, z)),
        ]
        steps += [
            ("The second form has the same integrand.", on_side(other, side) - on_side(first, side))
            for other in others
        ]
        formulas = (*definitions(source.body), *(form.latex for form in (source, first, *others)))
        for step, zero in steps:
            yield replace(equal(step, zero, 0, by=[CALCULUS, LEIBNIZ]), formulas=formulas)


def changed(printed: Printed, change: Callable[[Expr], Expr], index: int = 0) -> dict[str, Printed]:
    """A control that alters one of the printed forms."""

    def forms() -> list[Integrand]:
        altered = list(printed())
        altered[index] = altered[index]._replace(body=change(altered[index].body))
        return altered

    return {"printed": forms}


def halve(term: Expr) -> Callable[[Expr], Expr]:
    return lambda body: body.xreplace({term: term / 2})


@claim(
    "strategic.h-first-derivative",
    STRATEGIC.at("(5.4)"),
    given=[SMOOTH, "τ = 1 − t > 0"],
    uses=[is_transition_density],
    controls={"α is negated": changed(first_derivative, lambda body: body.subs(alpha, -alpha))},
)
def first(printed: Printed = first_derivative) -> Iterator[Verdict]:
    """The printed integral is H′, for every φ."""
    yield from differentiates(value, printed)
    for side, name in SIDES.items():
        at_c = equal(f"From the {name}, H′(c) = 0.", AtZero(on_side(printed()[0], side), r), 0)
        yield replace(at_c, formulas=())


@claim(
    "strategic.h-second-derivative",
    STRATEGIC.at("proof of Lemma 5.2 (1)"),
    given=[SMOOTH, "τ = 1 − t > 0"],
    uses=[first],
    controls={
        "2α becomes α in the first form": changed(second_derivative, halve(PHI[1])),
        "2α becomes α in the second form": changed(second_derivative, halve(PHI[1]), 1),
    },
)
def second(printed: Printed = second_derivative) -> Iterator[Verdict]:
    """Both printed integrals are H″, for every φ."""
    yield from differentiates(first_derivative, printed)
    sides = (AtZero(on_side(printed()[0], side), r) for side in SIDES)
    yield replace(equal("The two sides meet at c.", *sides), formulas=())


@claim(
    "strategic.h-third-derivative",
    STRATEGIC.at("proof of Lemma 5.2 (2)"),
    given=[SMOOTH, "τ = 1 − t > 0", "x ≠ c"],
    uses=[second],
    controls={"the term in φ″ is halved for x > c": changed(third_derivative, halve(PHI[2]), 2)},
)
def third(printed: Printed = third_derivative) -> Iterator[Verdict]:
    """All four printed integrals are H‴ on their sides of c, for every φ."""
    return differentiates(second_derivative, printed)


def brackets(w: Expr) -> dict[Printed, Expr]:
    """Right of c, each integrand is its bracket times a normal density, for w = exp(−2rz/τ)."""
    return {
        first_derivative: PHI[1] * (1 - w),
        second_derivative: PHI[2] * (1 + w) + 2 * alpha * PHI[1] * w,
        third_derivative: PHI[3] * (1 - w) - 4 * alpha * (PHI[2] + alpha * PHI[1]) * w,
    }


def factors(printed: Printed) -> Verdict:
    form = next(form for form in printed() if 1 in form.sides)
    factored = brackets(exp(-2 * r * z / tau))[printed] * kernel(-alpha * tau - r)
    step = f"At x = c + r, the integrand of derivative {form.order} has a normal factor."
    return replace(equal(step, on_side(form, 1), factored), formulas=())


@claim(
    "strategic.h-sign",
    STRATEGIC.at("Lemma 5.2 (3)"),
    given=[SMOOTH],
    uses=[first],
    controls={"H′ has the opposite sign": {"sign": -1}},
)
def keeps_sign(sign: int = 1) -> Iterator[Verdict]:
    """H is symmetric about c. If φ′ has one strict sign right of c, then H′ has that sign there."""
    (folded,) = value()
    symmetric = equal("H is symmetric.", on_side(folded, 1), on_side(folded, -1))
    yield replace(symmetric, formulas=(*definitions(folded.body), folded.latex))
    yield factors(first_derivative)
    w = sp.Symbol("w", positive=True)
    yield implies(
        "The other factor has the sign of φ′, since w = exp(−2rz/τ) < 1.",
        [w < 1, sp.Ne(PHI[1], 0)],
        sign * brackets(w)[first_derivative] * PHI[1] > 0,
        by=[EXP_INCREASES],
    )


@claim(
    "strategic.h-bounds",
    STRATEGIC.at("Lemma 5.2 (1) and (2)"),
    given=[SMOOTH, "Mₖ bounds the k-th derivative of φ"],
    uses=[third, keeps_sign],
    controls={"the bounds ignore α": {"weight": 0}},
    note="The paper says that bounds exist. The constants are ours.",
)
def bounded(weight: int = 1) -> Iterator[Verdict]:
    """For all t and x, |H′| ≤ M₁ and |H″| ≤ 2M₂ + 2|α|·M₁, and H″ is Lipschitz with the constant
    M₃ + 4|α|·(M₂ + |α|·M₁)."""
    w = sp.Symbol("w", positive=True)
    m1, m2, m3 = sp.symbols("M_1:4", nonnegative=True)
    drift = weight * abs(alpha)
    bounds = m1, 2 * m2 + 2 * drift * m1, m3 + 4 * drift * (m2 + drift * m1)
    given = [w <= 1, abs(PHI[1]) <= m1, abs(PHI[2]) <= m2, abs(PHI[3]) <= m3]
    for (printed, bracket), bound in zip(brackets(w).items(), bounds, strict=True):
        yield factors(printed)
        step = "The other factor is bounded, since w = exp(−2rz/τ) ≤ 1."
        yield implies(step, given, abs(bracket) <= bound, by=[EXP_INCREASES, MEAN_VALUE])
    primitive = normal_cdf((z - alpha * tau - r) / sqrt(tau))
    step = "The normal factor has mass at most 1, as its primitive is a value of Φ."
    yield equal(step, Derivative(primitive, z), kernel(-alpha * tau - r), by=[CALCULUS])
