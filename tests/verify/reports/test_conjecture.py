"""The report may say no more of the conjecture than the run showed."""

import pytest

from verify.api import Evidence, audit_here, claim, fails, holds, render, undecided
from verify.catalog import BERRY
from verify.reports.conjecture import conjecture


def run_of(outcomes):
    place = BERRY.at("Section 5")
    return audit_here(*(claim(id, place)(lambda o=o: o) for id, o in outcomes.items()))


def passing(evidence, **figures):
    return holds(evidence, method="m", scope="the checked range", figures=figures)


HORIZON = {"largest horizon": 13}


def test_proved_ranges_stand_side_by_side():
    run = run_of(
        {
            "berry.conjecture-proved": passing(Evidence.PROOF, **HORIZON),
            "berry.theorem-7": passing(Evidence.PROOF),
            "berry.theorem-7-extended": passing(Evidence.PROOF),
        }
    )
    reaches, _, (plot,) = conjecture(run)
    extents = ["N ≤ ⌊r/r′⌋ + 1", "N ≤ ⌊r/r′⌋ + 2", "N ≤ 13, for all real beta priors"]
    assert [reach.extent for reach in reaches] == extents
    assert all(extent in render(run, format) for extent in extents for format in ("html", "md"))
    paper, extended, computer = (series.points for series in plot.series)
    assert paper[:3] == [(0, 1), (0.5, 1), (0.5, 2)]  # below a mean of 1/2, the paper has N = 1
    assert extended[:2] == [(0, 2), (0.5, 2)]
    assert computer == [(0, 13), (1, 13)]


@pytest.mark.parametrize("id", ["berry.theorem-7", "berry.conjecture-proved"])
@pytest.mark.parametrize(
    ("outcome", "extent"),
    [
        (passing(Evidence.CERTIFIED, **HORIZON), "the checked range"),
        (undecided("it stalled", figures=HORIZON), "Not established: it stalled"),
        (fails(Evidence.PROOF, method="m", witness={"N": 3}), "Not established: N = 3"),
    ],
)
def test_what_was_not_proved_is_not_drawn_or_called_so(id, outcome, extent):
    reaches, _, plots = conjecture(run_of({id: outcome}))
    assert ([reach.extent for reach in reaches], plots) == ([extent], [])


@pytest.mark.parametrize("format", ["html", "md"])
def test_a_stored_record_is_called_recorded_and_is_no_pass(format):
    run = audit_here("berry.conjecture-records")
    assert run.claims[0].status == "UNCHECKED"
    assert render(run, format).count("Recorded, not replayed: a proof for all real beta") >= 2


def test_a_run_without_the_conjecture_says_nothing_of_it(sample):
    assert "conjecture" not in render(sample, "markdown")
