import pickle
from fractions import Fraction
from types import SimpleNamespace

import pytest

from numeric.berry.priors import Prior
from numeric.berry.search import (
    BERRY,
    MONOTONE_HORIZON,
    MYOPIC,
    VARIANCE_BOUND,
    Case,
    Conjecture,
    N,
    delta,
    examine,
    find_conjecture,
    left,
    right,
    shrink,
)
from numeric.errors import InputError


def test_operators_keep_their_meaning():
    term = 1 - abs(-right.mean / "1/3") ** 2 * (N - left.variance) + 2 / N - (N - (1 - N))
    scope = SimpleNamespace(N=4, right=Prior(1, 3), left=Prior(1, 1))
    expected = 1 - Fraction(9, 16) * (4 - Fraction(1, 12)) + Fraction(1, 2) - 7
    assert pickle.loads(pickle.dumps(term)).evaluate(scope) == expected


def test_hypotheses_are_sorted_by_how_a_search_can_impose_them():
    given = [left.mean < right.mean, N != 3, right.observations != left.observations]
    conjecture = Conjecture("c", given=given, claim=delta >= 0)
    assert conjecture.order("mean") == {1}
    assert conjecture.order("observations") == {-1, 0, 1}
    assert [n for n in range(1, 5) if conjecture.admits(n)] == [1, 2, 4]
    assert [*map(str, conjecture.other_hypotheses)] == ["right.observations != left.observations"]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: delta >= 0.1, "must be exact"),
        (lambda: 0 < right.mean < 1, "no truth value"),
        (lambda: min(right.mean, left.mean), "no truth value"),
        (lambda: N**-1, "at least 1"),
        (lambda: Conjecture("c", claim=delta > 0), ">= or <="),
        (lambda: Conjecture("c", claim=True), "expected a comparison"),
        (lambda: Conjecture("c", claim=delta >= 0, given=N > 1), "is a list"),
        (lambda: Conjecture("c", claim=delta >= 0, given=[delta <= 1]), "priors only"),
        (lambda: Conjecture("../c", claim=delta >= 0), "name"),
    ],
)
def test_malformed_conjectures_are_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x = 1", "it has 0"),
        ("x = 1\ny = undefined", "line 2: NameError"),
        ("x = (", "SyntaxError"),
        ("raise SystemExit(0)", "line 1: SystemExit"),
    ],
)
def test_a_faulty_file_names_its_fault(tmp_path, text, cause):
    (path := tmp_path / "mine.py").write_text(text)
    with pytest.raises(InputError, match=cause):
        find_conjecture(path)


@pytest.mark.parametrize(
    ("conjecture", "case", "margin"),
    [
        (MYOPIC, Case(4, "4,3", "1,1"), Fraction(-1, 42)),
        (BERRY, Case(12, "1,1", "2,2"), Fraction(17403, 215600)),
        (BERRY, Case(9, "1,1", "3,3", "1/4:1/2,3/4:1/2"), 0),
        (VARIANCE_BOUND, Case(2, "1/3,1/3", "7,7"), 0),
        (MONOTONE_HORIZON, Case(10, "1,1", "2,2"), Fraction(14437, 176400) - Fraction(23, 280)),
    ],
)
def test_margins_exactly_and_to_digits(conjecture, case, margin):
    assert examine(conjecture, case).margin.exact == margin
    enclosure = examine(conjecture, case, 60).margin
    assert margin in enclosure
    assert enclosure.radius < Fraction(1, 10**60)
    assert enclosure.sign == (margin > 0) - (margin < 0)


def test_too_few_digits_give_way_to_exact_arithmetic():
    close = Conjecture("close", claim=delta >= Fraction(1, 30) + Fraction(1, 10**40))
    assert examine(close, Case(2, "1,1", "2,2"), 5).margin.exact == Fraction(-1, 10**40)


def test_shrinking_keeps_the_hypotheses():
    large = Case(10, "1.001,1.001", "2.003,2.003")
    assert examine(MONOTONE_HORIZON, large).margin.sign == -1
    assert shrink(MONOTONE_HORIZON, large) == Case(10, "1,1", "2,2")
