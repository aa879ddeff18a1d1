"""The search for counterexamples to conjectures about Δ_N. docs/exploring.md is the manual."""

from numeric.berry.search.cases import Case, Witness, examine
from numeric.berry.search.conjectures import (
    BERRY,
    MONOTONE_HORIZON,
    MYOPIC,
    VARIANCE_BOUND,
    Conjecture,
    find_conjecture,
)
from numeric.berry.search.domains import (
    Domain,
    Grid,
    Lattice,
    RandomBeta,
    RandomMeasures,
    read_spec,
)
from numeric.berry.search.shrinking import shrink
from numeric.berry.search.sweeps import Counts, Sweep, sweep
from numeric.berry.search.terms import N, delta, left, previous_delta, right

__all__ = [
    "BERRY",
    "MONOTONE_HORIZON",
    "MYOPIC",
    "VARIANCE_BOUND",
    "Case",
    "Conjecture",
    "Counts",
    "Domain",
    "Grid",
    "Lattice",
    "N",
    "RandomBeta",
    "RandomMeasures",
    "Sweep",
    "Witness",
    "delta",
    "examine",
    "find_conjecture",
    "left",
    "previous_delta",
    "read_spec",
    "right",
    "shrink",
    "sweep",
]
