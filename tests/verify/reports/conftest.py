from pathlib import Path

import pytest

from verify import api


@pytest.fixture(scope="session")
def sample():
    """Two papers, with every status."""
    return api.read_audit(Path(__file__).with_name("audit-v1.json"))


@pytest.fixture(scope="session")
def markup():
    """Text that means something to HTML, XML, Markdown, a shell, a terminal or matplotlib."""
    return (
        "</style></script></title>\"'><u id=planted>u</u> ]]> &amp; [link](#x) *a* _b_ | `c` "
        "$\\bad{$ [bold]d[/bold] {{ 7 * 7 }} \x1b[31m\x00\u202e\ud800\n# e 漢"
    )


@pytest.fixture(scope="session")
def awkward(markup):
    """An audit with that text in every field that a user fills."""
    t = markup
    plot = api.Plot(title=t, x_label=t, y_label=t, series=(api.Series.of(t, [1, 2], [3, 4]),))
    formulas = (t, r"\text{<u id=planted>&#60;u&#62;} \href{#planted}{x} \style{color:red}{y}")
    details = {"method": t, "scope": t, "trusts": [t], "steps": [t, f"- {t}"], "formulas": formulas}
    details |= {"figures": {t: {t: t}}, "plots": [plot]}

    def check(false=False):
        if false:
            return api.fails(api.Evidence.CERTIFIED, witness={t: t}, **details)
        return api.holds(api.Evidence.PROOF, **details)

    check.__doc__ = t
    place = api.Paper(key=t, title=t, citation=t).at(t)
    erratum = api.Erratum(fault=api.Fault.SLIP, correction="true", consequence=t)
    run = api.audit_here(
        api.claim("true", place, given=t, note=t, tags=t, controls={t: {"false": True}})(check),
        api.claim("false", place, erratum=erratum)(lambda: check(True)),
        api.claim("open", place, formula=t)(lambda: api.undecided(t)),
    )
    return run.model_copy(update={"targets": (f"{t}.py",), "versions": {t: t}})
