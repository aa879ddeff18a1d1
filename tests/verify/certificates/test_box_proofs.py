import base64
import bz2
import json
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.berry.boxes.kernel import enclose, touches_face
from numeric.berry.boxes.prover import Goal, Proof, priors_at, prove
from numeric.berry.engine import exact_delta
from verify.certificates import ball_replay, proofs
from verify.certificates.proofs import ball_sample, load_proof, replay_proof, save_proof
from verify.certificates.replay import check_certificate
from verify.certificates.tiling import TilingError, tiles

ROOT = Path(__file__).parents[3]
STORED = ROOT / "reports" / "proofs"

trees = st.recursive(
    st.just("."), lambda tree: st.tuples(st.sampled_from("pxz"), tree, tree).map("".join)
)


def stored(horizon):
    return load_proof(STORED / f"berry-{horizon:02}.json")


def packed(tree):
    return base64.b64encode(bz2.compress(tree.encode())).decode()


@given(trees)
def test_the_leaves_of_a_tree_are_disjoint_and_fill_the_cube(tree):
    boxes = tiles(tree)
    assert sum(map(Fraction, (boxes[:, :, 1] - boxes[:, :, 0]).prod(axis=1))) == 1
    assert boxes.min() == 0
    assert boxes.max() == 1
    for a, b in combinations(boxes, 2):
        assert (np.maximum(a[:, 0], b[:, 0]) >= np.minimum(a[:, 1], b[:, 1])).any()


@pytest.mark.parametrize(
    ("tree", "fault"),
    [
        ("", "no box covers"),
        ("p.", r"no box covers p in \[1/2, 1\]"),
        ("p...", "more follow"),
        ("y..", "'y'"),
        ("z" * 51 + "." * 52, "halved more than 50"),
    ],
)
def test_anything_but_a_complete_tree_is_refused(tree, fault):
    with pytest.raises(TilingError, match=fault):
        tiles(tree)


def test_a_small_proof_is_replayed_twice_in_full(tmp_path):
    save_proof(prove(4), tmp_path / "proof.json")
    replay = check_certificate(tmp_path / "proof.json", workers=1)
    assert replay.valid
    assert replay.replayed == replay.total == prove(4).boxes
    assert "every box again, in python-flint" in replay.checked


def test_a_larger_proof_says_that_python_flint_saw_a_sample():
    replay = check_certificate(STORED / "berry-09.json", workers=1)
    assert replay.valid
    assert "a sample of 16 boxes (seed 1972) again, in python-flint" in replay.checked
    assert touches_face(ball_sample(9, tiles(stored(9).tree))).sum() == 8
    assert len(ball_sample(8, tiles(stored(8).tree))) == stored(8).boxes


def test_python_flint_can_reject_a_proof_by_itself(monkeypatch):
    monkeypatch.setattr(ball_replay, "sign_on", lambda horizon, box: None)
    assert replay_proof(stored(3), workers=1).fault.startswith("python-flint does not confirm")


def test_every_box_removed_or_enlarged_is_noticed():
    proof = stored(4)
    for pattern, patch, fault in ((r"\.", "", "no box covers"), (r"[pxz]\.\.", ".", "not confirm")):
        for match in re.finditer(pattern, proof.tree):
            tree = proof.tree[: match.start()] + patch + proof.tree[match.end() :]
            replay = replay_proof(replace(proof, tree=tree), balls=False, workers=1)
            assert not replay.valid
            assert fault in replay.fault


def test_a_bad_box_in_the_last_shard_is_noticed():
    proof = stored(10)
    *_, last = re.finditer(r"[pxz]\.\.", proof.tree)
    tree = f"{proof.tree[: last.start()]}.{proof.tree[last.end() :]}"
    assert not replay_proof(replace(proof, tree=tree), balls=False, workers=1).valid


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"N": 11}, "does not confirm"),
        ({"N": 1}, "does not confirm"),
        ({"N": 57}, "N:"),
        ({"N": "5"}, "N:"),
        ({"version": 2}, "version"),
        ({"boxes": 3}, "counts 3 boxes"),
        ({"remark": "trust me"}, "remark"),
        ({"tree": "not base 64"}, "cannot be unpacked"),
        ({"tree": "AAAA"}, "cannot be unpacked"),
        ({"tree": packed("z..")[:-8]}, "cut short"),
        ({"tree": packed(""), "boxes": 0}, "no box covers"),
        ({"tree": packed("."), "boxes": 1}, "does not confirm"),
    ],
)
def test_a_damaged_certificate_is_invalid(tmp_path, change, fault):
    path = tmp_path / "proof.json"
    path.write_text(json.dumps(json.loads((STORED / "berry-05.json").read_text()) | change))
    replay = check_certificate(path, workers=1)
    assert not replay.valid
    assert fault in replay.fault


def test_a_tree_is_not_unpacked_past_the_limit(monkeypatch):
    monkeypatch.setattr(proofs, "MAX_BOXES", 50)
    assert "too long" in check_certificate(STORED / "berry-05.json").fault


def test_only_the_conjecture_can_be_saved(tmp_path):
    with pytest.raises(ValueError, match="no other goal"):
        save_proof(Proof(Goal(2, sign=-1), "."), tmp_path / "proof.json")


def test_there_is_a_complete_tree_for_every_horizon_up_to_the_record():
    count = len(list(STORED.glob("berry-*.json")))
    assert count >= 24
    for horizon in range(2, count + 1):
        assert stored(horizon).goal == Goal(horizon)
        some = tiles(stored(horizon).tree)[::997]
        assert (enclose(horizon, some).bounds[0] > 0).all()


def test_the_prover_reproduces_a_stored_certificate_on_any_processor(tmp_path):
    save_proof(prove(11, workers=1), tmp_path / "proof.json")
    assert load_proof(tmp_path / "proof.json") == stored(11)


def test_the_ball_replay_imports_nothing_of_the_prover():
    code = "import sys, verify.certificates.ball_replay; assert 'numeric' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@settings(max_examples=80)
@given(st.integers(2, 7), st.data())
def test_balls_hold_exact_values_and_are_about_as_wide_as_the_forms(horizon, data):
    boxes = tiles(stored(horizon + 3).tree)
    boxes = boxes[touches_face(boxes) == data.draw(st.booleans())]
    box = boxes[data.draw(st.integers(0, len(boxes) - 1))]
    place = data.draw(st.tuples(*[st.sampled_from([-255, -100, 0, 255])] * 3))
    p, x, z = (
        Fraction(low + high) / 2 + Fraction(high - low) * t / 512
        for (low, high), t in zip(box, place, strict=True)
    )
    scale = x * p * (1 - p) * (1 - z if box[2, 1] == 1 else 1)
    value = exact_delta(horizon, *priors_at(p, x, z)) / scale
    model = ball_replay.enclosure(horizon, box.tolist())
    there = model.ball + sum(g * t / 256 for g, t in zip(model.slopes, place, strict=True))
    assert there.overlaps(arb(fmpq(value.numerator, value.denominator)))
    reach = enclose(horizon, box[np.newaxis]).reach[0]
    assert float(model.range.rad()) == pytest.approx(reach, rel=0.5, abs=1e-6)


def test_balls_tell_a_true_bound_from_a_false_one_and_from_a_tie():
    box = [(0.25, 0.5), (0.25, 0.5), (0.5, 1)]
    signs = [ball_replay.sign_on(2, box, Fraction(ratio, 10)) for ratio in (9, 10, 11)]
    assert signs == [1, None, -1]
