"""Identities, proved by reducing a difference to zero and refuted by a rigorous evaluation."""

from collections.abc import Iterable, Iterator
from itertools import islice

import sympy as sp

from symbolic.branches import Conditions, branches, creases, equations, implied, requirements
from symbolic.sampling import Comparison, Sampler, solved_symbols
from symbolic.verdicts import (
    Proved,
    Refuted,
    Unsettled,
    Verdict,
    conditional_latex,
    require_exact,
)

_METHOD = "sympy reduces the difference to zero"
# The bolder the reduction, the more points must agree first.
_FIRST_SAMPLES, _FURTHER_SAMPLES = 3, 40
_MOST_BRANCHES = 256
_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh)


class _DifferError(Exception):
    """Carries a point where the sides differ."""


class _OpenError(Exception):
    """Says why there is neither a proof nor a witness."""


def prove_equal(left: sp.Expr, right: sp.Expr, given: Iterable[sp.Basic] = ()) -> Verdict:
    """Prove left = right for all real values that meet the symbols' assumptions and `given`.

    Absolute values, maxima and Piecewise are split into cases. Nothing is proved unless the sides
    also agree in ball arithmetic at admissible points, nor if a side is found to be undefined at
    one. Where definedness can be settled neither way, the verdict's scope says so. An undefined
    function such as f(x) stands for any smooth one.

    >>> x = sp.Symbol("x", real=True)
    >>> type(prove_equal(sp.sqrt(x**2), x)).__name__
    'Refuted'
    >>> type(prove_equal(sp.sqrt(x**2), x, given=[x > 0])).__name__
    'Proved'
    >>> prove_equal((x**2 - 1) / (x - 1), x + 1).reason
    'a side is undefined at x = 1, which the hypotheses allow'
    """
    left, right = sp.sympify(left, strict=True), sp.sympify(right, strict=True)
    conditions = tuple(sp.sympify(condition, strict=True) for condition in given)
    require_exact(left, right, *conditions)
    formulas = (conditional_latex(sp.Eq(left, right, evaluate=False), conditions),)
    smooth = sp.And(*creases(sp.Tuple(left, right)))
    left, right = left.doit(), right.doit()
    needs = list(requirements(sp.Tuple(left, right)))
    try:
        used_z3 = _reduce(left - right, conditions, Sampler(left, right, conditions))
        if smooth is not sp.true and not isinstance(implied(smooth, conditions), Proved):
            raise _OpenError(f"a derivative may meet a kink: add {smooth} to the hypotheses")
        # A Piecewise may keep a term away from the points where it is undefined.
        guarded = sp.Tuple(left, right).has(sp.Piecewise)
        met = [need is not None and _is_met(need, conditions, guarded) for need in needs]
    except _DifferError as error:
        return Refuted(method="ball arithmetic", formulas=formulas, witness=error.args[0])
    except (_OpenError, NotImplementedError) as error:
        return Unsettled(method=_METHOD, formulas=formulas, reason=str(error))
    return Proved(
        method=_METHOD,
        formulas=formulas,
        scope="all parameters" + ("" if all(met) else " for which both sides are defined"),
        trusts=("sympy", "z3") if used_z3 or any(met) else ("sympy",),
    )


def _reduce(difference: sp.Expr, given: Conditions, sampler: Sampler) -> bool:
    """Show that every branch of the difference is zero, and say whether z3 had a part in it."""
    samples = sampler.comparisons()
    if not _agreements(islice(samples, _FIRST_SAMPLES)):
        model = implied(sp.false, given)
        if not (isinstance(model, Refuted) and _agreements(sampler.comparisons_at(model.witness))):
            raise _OpenError(
                "found no point that meets the hypotheses and where both sides are defined"
            )
    solved, used_z3 = solved_symbols(given), False
    for count, (branch, region) in enumerate(branches(difference, given)):
        if count == _MOST_BRANCHES:
            raise _OpenError(f"the sides have over {_MOST_BRANCHES} branches")
        used_z3 |= region != given
        branch = branch.subs(solved)
        if any(form == 0 for form in _normal_forms(branch)):
            continue
        if edges := equations(region):
            branch, used_z3 = branch.subs(solved_symbols((*given, *edges))), True
            if any(form == 0 for form in _normal_forms(branch)):
                continue
        _agreements(islice(samples, _FURTHER_SAMPLES))
        if sp.simplify(branch) == 0:
            continue
        vanishes = sp.false if branch.is_number else sp.Eq(branch, 0, evaluate=False)
        verdict, used_z3 = implied(vanishes, region), True
        if isinstance(verdict, Refuted):
            _agreements(sampler.comparisons_at(verdict.witness))
        if not isinstance(verdict, Proved):
            raise _OpenError("the difference did not reduce to zero, and no witness was found")
    return used_z3


def _agreements(comparisons: Iterable[Comparison]) -> int:
    count = 0
    for witness in comparisons:
        if witness:
            raise _DifferError(witness)
        count += 1
    return count


def _is_met(need: sp.Basic, given: Conditions, guarded: bool) -> bool:
    verdict = implied(need, given)
    if isinstance(verdict, Refuted) and not guarded:
        point = ", ".join(f"{name} = {value}" for name, value in verdict.witness.items())
        raise _OpenError(f"a side is undefined at {point}, which the hypotheses allow")
    return isinstance(verdict, Proved)


def _normal_forms(difference: sp.Expr) -> Iterator[sp.Expr]:
    """From cheap to dear. Each is zero only if the difference is."""
    yield difference
    difference = difference.rewrite(_CIRCULAR, sp.exp)
    if transcendental := difference.has(sp.exp, sp.erf, sp.erfc):
        yield _merge_exponentials(difference)
    numerator = sp.expand(sp.together(difference).as_numer_denom()[0])
    yield _merge_exponentials(numerator) if transcendental else numerator


def _merge_exponentials(difference: sp.Expr) -> sp.Expr:
    merged = sp.powsimp(sp.expand(difference.rewrite(sp.erf)), combine="exp")
    return sp.expand(merged.replace(sp.exp, lambda power: sp.exp(sp.expand(power))))
