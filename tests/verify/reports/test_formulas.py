import re
from xml.etree import ElementTree

import pytest

from verify.reports.formulas import as_mathml, as_text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{1}{2} x", "(1/2) x"),
        (r"\frac{1}{2 x}", "1/(2 x)"),
        (r"\frac{1}{a b}", "1/(ab)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\left(\frac{a}{b}\right)^{2}", "(a/b)^2"),
        (r"x^{2} y", "x^2 y"),
        (r"e^{- \frac{t^{2}}{8}}", "e^(−(t^2)/8)"),
        (r"\Delta_{N}{\left(r',l \right)} \geq -1", "Δ_N(r′, l) ≥ −1"),
        (r"\sum_{i=1}^{n} \hat{\sigma}", "∑_(i = 1)^n σ̂"),
        (r"2 \left. x - 1 \right|_{\substack{ x=0 }}", "2[x − 1 at x = 0]"),
        (r"\binom{n}{k}", "(n choose k)"),
        (r"\begin{cases} 1 & x > 0 \\ 0 & \text{else} \end{cases} + 1", "{1, x > 0; 0, else} + 1"),
        (r"\sqrt[3]{x}", r"\sqrt[3]{x}"),
        (r"\frac{", r"\frac{"),
    ],
)
def test_a_formula_as_text(latex, text):
    assert as_text(latex) == text


def test_a_formula_can_break_only_between_its_terms():
    markup = as_mathml(r"-a + \left(b - c\right) \leq \frac{d + e}{2}")
    terms = ["".join(ElementTree.fromstring(part).itertext()) for part in markup.split("<wbr>")]
    assert terms == ["−a+", "(b−c)≤", "d+e2"]


def test_a_formula_carries_no_markup_of_its_own():
    markup = as_mathml(r"\text{<u>&#60;u&#62;} \href{#x}{x} \style{color:red}{y}")
    assert not re.search("<u>|href|color", markup)
    assert as_mathml(r"<u> \frac{") == r"<code>&lt;u&gt; \frac{</code>"
