"""Identities, proved by reducing a difference to zero and refuted by a rigorous evaluation."""

from collections.abc import Iterable, Iterator
from itertools import islice

import sympy as sp

from symbolic.branches import Conditions, branches, creases, equations, implied
from symbolic.domains import domain, outermost
from symbolic.reading import read_hypotheses, require_exact_reals
from symbolic.sampling import Point, Sampler, solved_symbols
from symbolic.smt import undefined_at
from symbolic.verdicts import Proved, Refuted, Unsettled, Verdict, conditional_latex

_METHOD = "sympy reduces the difference to zero"
# The bolder the reduction, the more points must agree first.
_FIRST_SAMPLES, _FURTHER_SAMPLES = 3, 40
_MOST_BRANCHES = 256
_CALCULUS = (sp.Integral, sp.Sum, sp.Product, sp.Derivative)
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
    if not (isinstance(left, sp.Expr) and isinstance(right, sp.Expr)):
        raise TypeError("prove_equal takes two sides: give a whole statement to prove_holds")
    conditions = read_hypotheses(given)
    require_exact_reals(left, right, *conditions)
    formulas = (conditional_latex(sp.Eq(left, right, evaluate=False), conditions),)
    written = sp.Tuple(left, right)
    try:
        used_z3 = _check_calculus(written, conditions)
        left, right = left.doit(), right.doit()
        used_z3 |= _reduce(left - right, conditions, Sampler(left, right, conditions))
        smooth = sp.And(*creases(written))
        if smooth is not sp.true and not isinstance(
            implied(smooth, _outside(written, conditions)), Proved
        ):
            raise _OpenError(f"a derivative may meet a kink: add {smooth} to the hypotheses")
        needs = domain(sp.Tuple(left, right))
        everywhere = _is_defined("a side", needs, conditions)
    except _DifferError as error:
        return Refuted(method="ball arithmetic", formulas=formulas, witness=error.args[0])
    except (_OpenError, NotImplementedError) as error:
        return Unsettled(method=_METHOD, formulas=formulas, reason=str(error))
    return Proved(
        method=_METHOD,
        formulas=formulas,
        scope="all parameters" + ("" if everywhere else " for which both sides are defined"),
        trusts=("sympy", "z3") if used_z3 or (smooth & needs) is not sp.true else ("sympy",),
    )


def _check_calculus(sides: sp.Tuple, given: Conditions) -> bool:
    """What sympy overlooks as it evaluates sums and the like. Says whether z3 had a part."""
    if any(limit.free_symbols for limit in sides.atoms(sp.Limit)):
        raise _OpenError("sympy's limits hold only for typical values of their parameters")
    needs = sp.And(*map(domain, outermost(sides, _CALCULUS)))
    if not _is_defined("a sum, integral or derivative", needs, _outside(sides, given)):
        raise _OpenError("what is summed, integrated or differentiated may be undefined")
    if any(not each.has(sp.oo, -sp.oo) for each in sides.atoms(sp.Sum, sp.Product)):
        term_by_term = Sampler(sides[0], sides[1], given)  # a closed form may miss the first cases
        _agreements(term_by_term, term_by_term.small_points())
    return needs is not sp.true


def _outside(sides: sp.Tuple, given: Conditions) -> Conditions:
    """A hypothesis on x says nothing of the x that a Subs replaces."""
    replaced = [variable for each in sides.atoms(sp.Subs) for variable in each.variables]
    return tuple(condition for condition in given if not condition.has(*replaced))


def _reduce(difference: sp.Expr, given: Conditions, sampler: Sampler) -> bool:
    """Show that every branch of the difference is zero, and say whether z3 had a part in it."""
    samples = sampler.points()
    if not _agreements(sampler, samples, _FIRST_SAMPLES):
        model = implied(sp.false, given)
        points = sampler.points_at(model.witness) if isinstance(model, Refuted) else ()
        if not _agreements(sampler, points):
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
        _agreements(sampler, samples, _FURTHER_SAMPLES)
        if sp.simplify(branch) == 0:
            continue
        vanishes = sp.false if branch.is_number else sp.Eq(branch, 0, evaluate=False)
        verdict, used_z3 = implied(vanishes, region), True
        if isinstance(verdict, Refuted):
            _agreements(sampler, sampler.points_at(verdict.witness))
        if not isinstance(verdict, Proved):
            raise _OpenError("the difference did not reduce to zero, and no witness was found")
    return used_z3


def _agreements(sampler: Sampler, points: Iterable[Point], most: int | None = None) -> int:
    comparisons = (each for each in map(sampler.compare, points) if each is not None)
    count = 0
    for witness in islice(comparisons, most):
        if witness:
            raise _DifferError(witness)
        count += 1
    return count


def _is_defined(what: str, needs: sp.Basic, given: Conditions) -> bool:
    """One need at a time, so that one which z3 cannot settle hides no other."""
    verdicts = [implied(need, given) for need in sp.ordered({*sp.And.make_args(needs)} - {sp.true})]
    for verdict in verdicts:
        if isinstance(verdict, Refuted):
            raise _OpenError(undefined_at(what, verdict))
    return all(isinstance(verdict, Proved) for verdict in verdicts)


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
