"""Three places where the text on Blackwell's strategy says more, or less, than is so."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np

from numeric.compound import Blackwell, Problem, expected_regret
from numeric.compound.arithmetic import RIGOROUS, Array
from verify.catalog import COMPOUND
from verify.catalog.compound.games import Position, play, squared_length
from verify.catalog.compound.models import model
from verify.checks import Answer, for_all
from verify.claims import Erratum, Fault, claim
from verify.outcomes import Outcome


def _nearest_on_graph(problem: Problem, point: Array) -> Array:
    """(w, Ψ(w)) nearest to a point, for two states. The thesis defines w so, and not through Δ."""
    kinks = {Fraction(0), Fraction(1)}
    for s, t in combinations(problem.losses, 2):
        if slope := s[0] - s[1] - t[0] + t[1]:
            kinks.add(min(max((t[1] - s[1]) / slope, Fraction(0)), Fraction(1)))
    corners = [np.array([w, 1 - w, problem.bayes_risk([w, 1 - w])]) for w in sorted(kinks)]
    feet = []
    for start, end in pairwise(corners):
        along = (point - start) @ (end - start) / squared_length(end - start)
        feet.append(start + min(max(along, 0), 1) * (end - start))
    return np.asarray(min(feet, key=lambda foot: squared_length(point - foot)))


def _distance_formula(*, outside_only: bool, depth: int) -> Outcome:
    def agrees(position: Position) -> Answer:
        if not position.states:
            return None
        if outside_only and not position.squared_distance:
            return position.regret <= 0, {"regret": position.regret}
        foot = _nearest_on_graph(position.problem, position.mean)
        values = {"ρ²": position.squared_distance, "formula": squared_length(position.mean - foot)}
        return len(set(values.values())) == 1, values

    strategies = (Blackwell(model(), free_move="repeat"), Blackwell(model("three actions")))
    trees = (sorted(play(each).tree(depth), key=lambda at: len(at.states)) for each in strategies)
    cases = ({"position": position} for tree in trees for position in tree)
    return for_all(cases, agrees, scope=f"two states, two losses, every sequence, N ≤ {depth}")


_FORMULA = r"\rho_N^2 = \|p_N - w_N\|^2 + (r_N - \Psi(w_N))^2"


@claim(
    "compound.distance-formula",
    COMPOUND.at("after (A-9)"),
    formula=_FORMULA,
    erratum=Erratum(
        fault=Fault.SLIP,
        correction="compound.distance-formula-corrected",
        consequence="None. Inside Δ the regret is not positive, so the Proposition stands.",
    ),
)
def distance_formula() -> Outcome:
    """The distance ρ_N from the mean to Δ is its distance to the nearest point (w, Ψ(w))."""
    return _distance_formula(outside_only=False, depth=4)


@claim(
    "compound.distance-formula-corrected",
    COMPOUND.at("after (A-9)"),
    formula=rf"{_FORMULA} \text{{ if }} \rho_N > 0",
    controls={"inside Δ too": {"outside_only": False}},
    full={"depth": 10},
)
def distance_formula_corrected(outside_only: bool = True, depth: int = 5) -> Outcome:
    """Outside Δ, the distance to Δ is the distance to the nearest point (w, Ψ(w)). Inside, the
    regret is not positive."""
    return _distance_formula(outside_only=outside_only, depth=depth)


@claim(
    "compound.blackwell-two-sided",
    COMPOUND.at("abstract and section 3.4"),
    formula=r"|\mathrm{regret}| \le \sqrt{N(2 + B^2)(1 + mB^2)}",
    erratum=Erratum(
        fault=Fault.SLIP,
        correction="compound.proposition",
        consequence="None for the Proposition, which is an upper bound. Only the wording, risk "
        "Ψ + O(√N), suggests a lower bound too, and the strategy can do far better than Ψ.",
    ),
    note="The thesis may well mean the upper bound alone. On N/2 ones and then N/2 twos, with the "
    "free move that repeats the last state, the only loss is at the change. So the regret is "
    "1 − N/2, and no other multiple of √N would do either.",
)
def two_sided() -> Outcome:
    """Read as two-sided, the risk of Blackwell's strategy is within the Proposition's bound of the
    envelope, below as well as above."""
    strategy, sizes = Blackwell(model(), free_move="repeat"), (10, 100, 1000)
    regrets = {
        n: expected_regret(strategy, [1] * (n // 2) + [2] * (n // 2), exact=True).value
        for n in sizes
    }
    bounds = strategy.guarantees(sizes[-1], exact=True)[0].upper

    def near(N: int) -> Answer:
        # A ball that cannot be ordered counts for the statement, so a failure is rigorous.
        within = not bounds[N - 1] < RIGOROUS.number(abs(regrets[N]))
        return within, {"regret": regrets[N], "bound": bounds[N - 1]}

    outcome = for_all(({"N": n} for n in sizes), near, scope="N/2 ones, then N/2 twos; 0-1 loss")
    return outcome.adding(figures={"regret": {f"N = {n}": regrets[n] for n in sizes}})


@claim(
    "compound.unseen-context",
    COMPOUND.at("(20)"),
    controls={"the mean (1/2, 1/2, 1)": {"mean": ("1/2", "1/2", 1)}},
    note="This does no harm: (19) allows any first move, so each context still runs (19) and (21) "
    "stands. Our implementation treats a new context as inside Δ.",
)
def unseen_context(mean: tuple[str | int, ...] = (0, 0, 0)) -> Outcome:
    """Reading 0/0 as 0 puts the mean of a new context at the origin. That is outside Δ, so (20)
    prescribes a move where (19) leaves it free, and it is below (w, Ψ(w)), unlike in (A-2)."""
    point, names = np.array([*map(Fraction, mean)]), ("0-1 loss", "three actions")
    heights = {name: (point - _nearest_on_graph(model(name), point))[-1] for name in names}

    def outside_and_below(losses: str) -> Answer:
        return bool(sum(point[:-1]) != 1 and heights[losses] < 0), {"r − Ψ(w)": heights[losses]}

    outcome = for_all(({"losses": name} for name in names), outside_and_below, scope="two losses")
    return outcome.adding(figures={"r − Ψ(w)": heights})
