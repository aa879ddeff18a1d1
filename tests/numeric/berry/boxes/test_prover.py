from fractions import Fraction

import pytest

from numeric.berry.boxes import prover
from numeric.berry.boxes.prover import MARGIN, Counterexample, Goal, Proof, Stall, prove
from numeric.errors import InputError
from verify.certificates.tiling import tiles
from verify.definition import posterior_mean, worth_of_each_arm


def by_definition(horizon, case):
    means = posterior_mean(str(case.right)), posterior_mean(str(case.left))
    first, second = worth_of_each_arm(horizon, *means)
    return first - second


@pytest.mark.parametrize("goal", [Goal(2), Goal(3), Goal(12), Goal(6, Fraction(9, 10))])
def test_the_tree_tiles_the_cube_with_boxes_that_clear_the_margin(goal):
    proof = prove(goal, workers=1)
    boxes = tiles(proof.tree)
    assert len(boxes) == proof.boxes
    assert (goal.surplus(boxes).bounds[0] > MARGIN).all()


def test_one_pull_needs_no_box():
    assert prove(1) == Proof(Goal(1), "")


@pytest.mark.parametrize("horizon", [2, 3, 4, 7, 12])
@pytest.mark.parametrize(("ratio", "sign"), [(Fraction(102, 100), 1), (Fraction(0), -1)])
def test_a_false_goal_ends_in_an_exact_counterexample(horizon, ratio, sign):
    case = prove(Goal(horizon, ratio, sign), workers=1)
    assert isinstance(case, Counterexample)
    assert case.right.mean == case.left.mean
    assert case.right.observations < case.left.observations
    assert (case.delta, case.second) == (by_definition(horizon, case), by_definition(2, case))
    assert sign * case.delta < ratio * case.second


def test_a_goal_with_no_room_to_spare_stalls_and_says_where():
    """Δ_4/Δ_2 tends to 1 as the right prior empties and the left one becomes certain."""
    stall = prove(Goal(4, Fraction(1)), workers=1)
    assert isinstance(stall, Stall)
    assert stall.box["x"][1] == 1
    assert stall.box["z"][0] == 0


def test_small_batches_give_the_same_proof(monkeypatch):
    whole = prove(9, workers=1)
    monkeypatch.setattr(prover, "_BATCH", 3)
    assert prove(9, workers=1) == whole


def test_processes_give_the_same_proof_and_carry_a_counterexample(monkeypatch):
    monkeypatch.setattr("numeric.shards.PATIENCE", 0)
    assert prove(9, workers=2) == prove(9, workers=1)
    assert isinstance(prove(Goal(9, Fraction(102, 100)), workers=2), Counterexample)


def test_an_interrupted_run_resumes_where_it_stopped(tmp_path):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    options, seen = {"workers": 1, "checkpoint": tmp_path / "checkpoint"}, []
    with pytest.raises(KeyboardInterrupt):
        prove(9, progress=interrupt, **options)
    assert prove(9, progress=lambda done, total: seen.append(done), **options) == prove(
        9, workers=1
    )
    assert seen[0] == 3
    with pytest.raises(InputError, match="another run"):
        prove(10, **options)


@pytest.mark.parametrize("horizon", [0, -3, 57, 2.0, True])
def test_a_bad_horizon_is_refused(horizon):
    with pytest.raises(InputError, match="the horizon N"):
        prove(horizon)
