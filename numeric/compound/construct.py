"""The Γ^k construct: one decision problem whose states are windows of k states.

This follows the thesis term by term, in fractions. The array code is checked against it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import TypeAlias

from numeric.compound.problem import Problem

Window: TypeAlias = tuple[int, ...]
Weights: TypeAlias = Mapping[Window, Fraction | int]


@dataclass(frozen=True)
class Construct:
    """A rule maps each context, the k − 1 latest observations, to an action.

    >>> gamma = Construct(Problem([[0, 1], [1, 0]]), k=2)
    >>> gamma.bayes_rule({(1, 2): 3, (1, 1): 1, (2, 1): 2})
    {(1,): 2, (2,): 1}
    """

    problem: Problem
    k: int

    def __post_init__(self) -> None:
        self.problem.require_order(self.k)

    def windows(self) -> Iterator[Window]:
        return product(range(1, self.problem.m + 1), repeat=self.k)

    def contexts(self) -> Iterator[Window]:
        return product(range(1, self.problem.signals + 1), repeat=self.k - 1)

    def law(self, states: Sequence[int]) -> dict[Window, Fraction]:
        """The probability of each run of observations that these states can show."""
        return _tensor([self.problem.laws[state - 1] for state in states])

    def likelihoods(self, context: Sequence[int]) -> dict[Window, Fraction]:
        """The probability of these observations, under each run of states that can show them."""
        return _tensor([[law[x - 1] for law in self.problem.laws] for x in context])

    def estimate(self, observations: Sequence[int]) -> dict[Window, Fraction]:
        """The product estimator of the window behind k observations, without its zeros."""
        return _tensor([self.problem.estimator[x - 1] for x in observations])

    def weights_given(self, weights: Weights, context: Sequence[int]) -> list[Fraction]:
        """The weight of each next state once the context is seen. s*(v, x) is σ of this."""
        likelihoods = self.likelihoods(context).items()
        return [
            sum((chance * weights.get((*past, j), 0) for past, chance in likelihoods), Fraction(0))
            for j in range(1, self.problem.m + 1)
        ]

    def bayes_rule(self, weights: Weights) -> dict[Window, int]:
        """s*(v, ·), the rule of least weighted risk."""
        respond = self.problem.bayes_response
        return {x: respond(self.weights_given(weights, x)) for x in self.contexts()}

    def risk(self, rule: Mapping[Window, int], window: Window) -> Fraction:
        """A rule's expected loss in the last state of a window."""
        losses, law = self.problem.losses, self.law(window[:-1]).items()
        return sum((chance * losses[rule[x] - 1][window[-1] - 1] for x, chance in law), Fraction(0))

    def weighted_risk(self, rule: Mapping[Window, int], weights: Weights) -> Fraction:
        """For the Bayes rule this is Ψ^k(v)."""
        return sum((v * self.risk(rule, window) for window, v in weights.items()), Fraction(0))


def _tensor(factors: Sequence[Sequence[Fraction]]) -> dict[Window, Fraction]:
    supports = [[(i, value) for i, value in enumerate(factor, 1) if value] for factor in factors]
    return {
        tuple(i for i, _ in terms): prod((value for _, value in terms), start=Fraction(1))
        for terms in product(*supports)
    }
