"""What every procedure offers: a player that moves and observes, and the thesis's guarantees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from numeric.compound.arithmetic import Array, Number
from numeric.compound.problem import Problem
from numeric.errors import InputError, require_count

Mixture: TypeAlias = tuple[Number, ...]


class Player(Protocol):
    def move(self) -> Mixture:
        """The probability of each action in the coming round."""

    def observe(self, observation: int) -> None:
        """End the round with what it showed: the state itself, if states are observed."""


@dataclass(frozen=True, eq=False)
class Guarantee:
    """Bounds on expected regret after 1, 2, … rounds, whatever the states."""

    source: str
    upper: Array
    lower: Array | None = None


def read_observation(problem: Problem, observation: int) -> int:
    return require_count(observation, "an observation", most=problem.signals)


def read_presample(problem: Problem, k: int, presample: Sequence[int]) -> tuple[int, ...]:
    if len(presample) != k - 1:
        raise InputError(f"k = {k} needs a presample of {k - 1}, not of {len(presample)}")
    return tuple(read_observation(problem, observation) for observation in presample)


def require_observed(problem: Problem, procedure: str) -> None:
    if not problem.observed:
        raise InputError(f"{procedure} needs observed states, and these are noisy")
