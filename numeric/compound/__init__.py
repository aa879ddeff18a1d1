"""Sequence compound decisions: envelopes, Vardeman's procedures, their regret and its extremes.

States, observations and actions count from 1. A sequence of states opens with its presample.
"""

from numeric.compound.assessment import assess
from numeric.compound.blackwell import Blackwell
from numeric.compound.construct import Construct
from numeric.compound.envelopes import envelope
from numeric.compound.extremes import extremes
from numeric.compound.files import read_problem
from numeric.compound.leaders import Schedule, hannan, hannan_per_context, hannan_undelayed, natural
from numeric.compound.problem import Problem
from numeric.compound.regret import expected_regret

__all__ = [
    "Blackwell",
    "Construct",
    "Problem",
    "Schedule",
    "assess",
    "envelope",
    "expected_regret",
    "extremes",
    "hannan",
    "hannan_per_context",
    "hannan_undelayed",
    "natural",
    "read_problem",
]
