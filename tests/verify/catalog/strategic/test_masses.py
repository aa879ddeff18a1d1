import pytest

from numeric.strategic.lattice import Lattice
from numeric.strategic.rewards import coin
from numeric.strategic.strategies import Steering
from verify.catalog.strategic.masses import free_centre


def test_the_witness_against_a_free_centre_is_what_the_statistic_does():
    outcome = free_centre.check()
    limit, printed = (float(outcome.witness[f"{side} side"][1:9]) for side in ("left", "right"))
    assert (limit, printed) == pytest.approx((0.4940, 0.7014), abs=5e-5)
    arms = coin("0.8"), coin("0.2")
    finite = Lattice(*arms, Steering.knowing(*arms, 400)).law().between(0, 2)
    assert finite == pytest.approx(limit, abs=0.002)
    (total,) = outcome.figures.values()
    assert float(total) > 1
