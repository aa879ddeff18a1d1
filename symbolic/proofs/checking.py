"""Check a lemma's proof, and see it break when any one hypothesis or instance is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import sympy as sp
from sympy.core.function import AppliedUndef

from symbolic.proofs.facts import Assumption, Case, Fact, Instance, Lemma
from symbolic.proofs.obligations import CONCLUSION, Line, argument, citation, coverage
from symbolic.proofs.terms import substitute
from symbolic.proofs.wording import text
from symbolic.smt import follows
from symbolic.verdicts import Proved, Refuted, Unsettled, Verdict, conditional_latex, point_text


@dataclass(frozen=True, kw_only=True)
class Gap(Unsettled):
    """A step does not follow, and `reason` has a countermodel. The statement may still be true."""


@dataclass(frozen=True)
class Omission:
    """A lemma with one of its hypotheses, or one instance of one case, left out."""

    lemma: Lemma
    hypothesis: sp.Basic | None = None
    case: Case | None = None
    position: int = 0


def prove(lemma: Lemma) -> Verdict:
    """Check the proof of a lemma and of every lemma that it rests on.

    >>> from symbolic.proofs import HYPOTHESIS, unknown_function
    >>> n, f = sp.Symbol("n", integer=True), unknown_function("f")
    >>> start = Assumption("start", sp.Eq(f(0), 0), because="definition")
    >>> step = Assumption("step", sp.Eq(f(n), f(n - 1) + n), [n >= 1], because="definition")
    >>> cases = [Case(sp.Eq(n, 0), start), Case(n >= 1, step, HYPOTHESIS.at({n: n - 1}))]
    >>> gauss = Lemma("sum", sp.Eq(2 * f(n), n * (n + 1)), [n >= 0], induction_on=n, proof=cases)
    >>> type(prove(gauss)).__name__
    'Proved'
    """
    solvers, assumed = set(), []
    for fact in lemma.ancestry():
        if isinstance(fact, Assumption):
            assumed.append(f"{fact.name}: {fact.because}")
        elif isinstance(verdict := _check(fact), Proved):
            solvers |= {*verdict.trusts}
        else:
            return verdict
    inductive = any(part.induction_on is not None for part in _parts(lemma))
    return Proved(
        method=f"{'induction' if inductive else 'deduction'} in the proof kit",
        trusts=(*sorted(solvers), *assumed),
        formulas=tuple(
            conditional_latex(part.conclusion, (*part.given,)) for part in _parts(lemma)[::-1]
        ),
        steps=tuple(step for part in _parts(lemma) for step in _check(part).steps),
    )


def omissions(lemma: Lemma) -> dict[str, Omission]:
    """Each way to leave one thing out of the proof, by name."""
    found = {}
    for part in _parts(lemma):
        where = "" if part is lemma else f"{part.name}: "
        for hypothesis in part.given:
            found[f"{where}without {text(hypothesis)}"] = Omission(part, hypothesis)
        for number, case in enumerate(part.proof, 1):
            for position, instance in enumerate(case.instances):
                name = f"{where}without step {number}.{position + 1}, {_source(instance)}"
                found[name] = Omission(part, case=case, position=position)
    return found


def prove_without(omission: Omission) -> Verdict:
    """Try the rest of the proof. Refuted means that it has a countermodel, as it should."""
    lemma, case, position = omission.lemma, omission.case, omission.position
    if case is None:
        given = tuple(condition for condition in lemma.given if condition != omission.hypothesis)
        parts = [argument(lemma, given, each.when, each.instances) for each in lemma.proof]
        duties = [duty for part in [coverage(lemma, given), *parts] for duty in _duties(part)]
    else:
        rest = case.instances[:position] + case.instances[position + 1 :]
        duties = list(_duties(argument(lemma, (*lemma.given,), case.when, rest)))[::-1]
    verdict: Verdict = Proved(method="z3", trusts=("z3",))
    for line, known in duties:
        if case and line.duty == CONCLUSION:
            result = follows(line.statement, known, likely=False)
        else:
            result = _show(line.statement, known)
        if isinstance(result, Refuted):
            return Refuted(method=result.method, witness={"fails": line.duty, **result.witness})
        verdict = result if isinstance(result, Unsettled) else verdict
    return verdict


def claims_cited(lemma: Lemma) -> list[str]:
    """The ids of the facts that this lemma's own steps cite."""
    cited = (fact for part in own_facts(lemma) for fact in part.cites())
    return list(dict.fromkeys(fact.id for fact in cited if fact.id))


def own_facts(fact: Fact) -> list[Fact]:
    """The fact, after all that it rests on short of the lemmas that have claims of their own."""
    cited = (each for each in fact.cites() if not (isinstance(each, Lemma) and each.id))
    return list(dict.fromkeys([*(part for each in cited for part in own_facts(each)), fact]))


def _parts(lemma: Lemma) -> list[Lemma]:
    return [fact for fact in own_facts(lemma) if isinstance(fact, Lemma)]


@cache
def _check(lemma: Fact) -> Verdict:
    """One lemma's own proof, taking what it cites as true."""
    if not isinstance(lemma, Lemma):
        raise TypeError(f"{lemma.name} is neither proved nor an Assumption")
    if isinstance(covered := _show_all(lemma.name, coverage(lemma, lemma.given)), Unsettled):
        return covered
    steps, solvers = [_heading(lemma)], {"z3"}
    for number, case in enumerate(lemma.proof, 1):
        title = "" if case.when is sp.true else f"Case {text(case.when)}. "
        where = lemma.name if case.when is sp.true else f"{lemma.name}, case {text(case.when)}"
        lines = argument(lemma, (*lemma.given,), case.when, case.instances)
        if not isinstance(verdict := _show_all(where, lines), Proved):
            return verdict
        possible = follows(sp.false, [line.statement for line in lines], likely=False)
        if not isinstance(possible, Refuted):
            finding = "are" if isinstance(possible, Proved) else "may be"
            return Unsettled(method="z3", reason=f"{where}: the hypotheses {finding} contradictory")
        solvers |= {*verdict.trusts}
        source = "these, whose premises are proved:" if case.instances else "the hypotheses."
        steps.append(f"{number}. {title}The conclusion follows, by {verdict.method}, from {source}")
        for position, instance in enumerate(case.instances, 1):
            gives = text(citation(lemma, (*lemma.given,), case.when, instance)[-1].statement)
            steps.append(f"{number}.{position} {_source(instance)}: {gives}")
    return Proved(method="the proof kit", trusts=tuple(solvers), steps=tuple(steps))


def _heading(lemma: Lemma) -> str:
    given = f"if {', '.join(map(text, lemma.given))}, then " if lemma.given else ""
    how = "" if lemma.induction_on is None else f" By induction on {text(lemma.induction_on)}."
    return f"To show, {lemma.name}: {given}{text(lemma.conclusion)}.{how}"


def _source(instance: Instance) -> str:
    return instance.fact.name if instance.fact else "the induction hypothesis"


def _duties(lines: Sequence[Line]) -> Iterator[tuple[Line, tuple[sp.Basic, ...]]]:
    """Each line that must be shown, with all that is known before it."""
    known: dict[sp.Basic, None] = {}
    for line in lines:
        if line.duty and line.statement not in known:
            yield line, tuple(known)
        known[line.statement] = None


def _show_all(where: str, lines: Sequence[Line]) -> Verdict:
    """The verdict on the last duty, if all before it are met."""
    verdict: Verdict = Proved(method="z3", trusts=())
    for line, known in _duties(lines):
        verdict = _show(line.statement, known)
        duty = f"{line.duty}, {text(line.statement)},"
        if isinstance(verdict, Refuted):
            model = point_text(verdict.witness)
            reason = f"{where}: {duty} does not follow; a countermodel is {model}"
            return Gap(method=verdict.method, reason=reason)
        if isinstance(verdict, Unsettled):
            return Unsettled(method="z3", reason=f"{where}: {duty} is open: {verdict.reason}")
    return verdict


@cache
def _show(goal: sp.Basic, known: tuple[sp.Basic, ...]) -> Verdict:
    if goal is sp.true or _cancels(goal, known):
        return Proved(method="sympy", trusts=("sympy",))
    # Most premises are plain arithmetic, which is quicker without the unknown functions.
    arithmetic = tuple(statement for statement in known if not _has_functions(statement))
    if arithmetic != known and not _has_functions(goal):
        verdict = _show(goal, arithmetic)
        if isinstance(verdict, Proved):
            return verdict
    return follows(goal, known)


@cache
def _has_functions(statement: sp.Basic) -> bool:
    return bool(statement.has(AppliedUndef))


def _cancels(goal: sp.Basic, known: tuple[sp.Basic, ...]) -> bool:
    """Whether an equation reduces to 0 = 0 when each known f(…) = … in turn is substituted."""
    if not isinstance(goal, sp.Eq):
        return False
    difference = goal.lhs - goal.rhs
    for statement in known:
        if isinstance(statement, sp.Eq) and isinstance(statement.lhs, AppliedUndef):
            difference = substitute(difference, {statement.lhs: statement.rhs})
    difference = difference.replace(sp.Min, lambda *xs: -sp.Max(*(-x for x in xs), evaluate=False))
    return bool(sp.expand(difference.as_numer_denom()[0]) == 0)
