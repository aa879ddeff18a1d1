"""The catalog under pytest: one test for each claim."""

import pytest

from verify.judging import judge
from verify.outcomes import Status
from verify.selection import select

CLAIMS = select()


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_claim(claim):
    result = judge(claim)
    assert result.is_expected(), (result.status, result.reason, result.witness)
    assert not result.uncontrolled
    assert result.text
    assert claim.id.startswith(f"{result.place.paper.key}.")
    if result.status is Status.UNCHECKED:
        assert result.reason
    for used in result.uses:
        assert not CLAIMS[used].statement.erratum
    if result.erratum:
        assert not CLAIMS[result.erratum.correction].statement.erratum
