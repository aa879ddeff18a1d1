import math

import pytest

from verify.catalog.strategic.studies import SIZES, extrapolated, rate_study, study
from verify.outcomes import Status


@pytest.mark.parametrize(("offset", "status"), [(0, "PASS"), (0.005, "FAIL"), (-0.005, "FAIL")])
def test_a_limit_that_is_slightly_off_fails_on_either_side(offset, status):
    def error(n):
        return 0.25 / math.sqrt(n) + 0.1 / n + offset

    assert study(error, SIZES, "error", "a model").status is Status.PASS
    assert extrapolated(error, SIZES, "error", "a model").status == status


def test_each_further_term_of_the_series_is_removed():
    found = extrapolated(lambda n: n**-0.5 + 3 / n + 0.001, SIZES, "error", "a model", terms=2)
    assert (found.status, found.figures["error: extrapolated"]) == (Status.PASS, "0.001")


@pytest.mark.parametrize(("offset", "status"), [(0, "PASS"), (-0.0015, "FAIL")])
def test_a_rate_that_is_slightly_too_large_fails(offset, status):
    def error(n):
        return (math.log(n) / 2 - 0.8) / n + offset

    assert rate_study(error, (100, 300, 1000), "error", "a model").status == status
