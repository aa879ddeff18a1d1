import pytest
import sympy as sp
from flint import arb, ctx

from symbolic.balls import enclose
from symbolic.strategic.distribution import (
    alternative_mass,
    corollary_3_1,
    density,
    distribution,
    null_mass,
)
from symbolic.strategic.notation import definitions, equal, positive
from symbolic.verdicts import Proved


def assert_value(formula, arguments, expected):
    with ctx.workprec(8000):
        value = enclose(formula(*map(sp.Rational, arguments.split())).doit())
        assert abs(value / arb(expected) - 1) < 1e-28


@pytest.mark.parametrize(
    ("formula", "arguments", "expected"),
    [
        (density, "0 -1 0 0", "1.08331547058768629838306273857"),
        (density, "0.5 1 0 0", "0.170464525544956527213214676963"),
        (density, "1.5 0.7 0.3 0.7", "0.139494457375330994005629973202"),
        (density, "30 30 0 0", "0.199526502740903041886202163742"),
        (density, "10 30 0 0", "1.38282019778644859723447611496e-88"),
        (distribution, "0.2 -0.7 0.3 0.7", "0.268354314579070866898947825283"),
        (distribution, "1.5 0.7 0.3 0.7", "0.867874246142961761618264704556"),
        (distribution, "-29 30 0 0", "0.422722383818147172083405143985"),
        (null_mass, "1.79516770479458467073631212140 0.2", "0.95"),
        (null_mass, "0.0499288712258998498905870596024 30", "0.95"),
    ],
)
def test_reference_values(formula, arguments, expected):
    assert_value(formula, arguments, expected)


@pytest.mark.parametrize(
    ("branch", "arguments", "expected"),
    [
        (0, "0 2 1 -0.4", "0.802220842135661014839017694639"),
        (0, "0 2 -0.4 1", "0.311335610980045580303146765197"),
        (1, "-1.5 0.5 -0.4 1", "0.283356104102782987613704556737"),
        (0, "-1 1 -30 30", "2.11789756572085949693111444965e-186"),
    ],
)
def test_reference_values_of_corollary_3_1(branch, arguments, expected):
    assert_value(lambda *values: corollary_3_1(*values)[branch], arguments, expected)


def test_the_bracket_of_3_18_gives_the_printed_power():
    def power(z, mu, n):
        sigma = sp.sqrt(1 - mu**2)
        alpha = (1 + 2 * sp.sqrt(n) / sigma) * mu
        return 1 - alternative_mass(z, alpha, sp.sqrt(1 + 4 * mu**2 / sigma**2))

    arguments = "1.79516770479458467073631212140 0.2 25"
    assert_value(power, arguments, "0.800395514807688716590553527339")


def test_a_step_shows_each_definition_before_its_use():
    y = sp.Symbol("y", real=True)
    verdict = equal("Why.", density(y, 1, 0, 0), density(-y, 1, 0, 0), by=["a theorem"])
    assert [formula[:2] for formula in verdict.formulas] == [r"\P", "f\\", "f\\"]
    assert verdict.formulas[:2] == tuple(definitions(density(y, 1, 0, 0)))
    assert (verdict.steps, verdict.trusts[-1]) == (("Why.",), "a theorem")


def test_the_solver_is_told_no_sign_that_is_still_to_be_proved():
    assert not isinstance(positive("", density(*sp.symbols("y a b c", real=True))), Proved)
