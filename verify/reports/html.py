"""An audit as one HTML page that needs no other file, and as a fragment for a notebook."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.checks import STUDY_AXIS
from verify.outcomes import Evidence, Plot, Status
from verify.reports import conjecture, formulas, graph, reading
from verify.reports.highlights import highlights, short_id
from verify.results import Audit, Result

# Shapes, so that no verdict is told by colour alone.
_MARKS = {
    Evidence.PROOF: "■",
    Evidence.CERTIFIED: "●",
    Evidence.NUMERICAL: "○",
    Evidence.STATISTICAL: "◇",
    Status.FAIL: "✕",
    Status.UNDECIDED: "?",
    Status.ERROR: "!",
    Status.UNCHECKED: "–",
}
_SCRIPT = re.compile(
    r"""(?<=[^\s_^]) (?: \^ | (?<![A-Za-z]{2})_ | _(?=[A-Z]\b) )
    (?: \{([^{}]+)\}
      | (\(.\))                                  # the order of a derivative keeps its brackets
      | \( ((?:[^()]|\([^()]*\))+) \)
      | ([−-]? (?:[0-9]+(?:\.[0-9]+)?|[A-Za-zΑ-ω*∞]) (?![A-Za-z0-9]))
    )""",
    re.VERBOSE,
)


def audit_html(audit: Audit, *, strict: bool = False) -> str:
    script = _asset("report.js")
    causes, waiting = reading.unexpected(audit, strict=strict)
    page = _environment().get_template("report.html")
    return page.render(
        audit=audit,
        every={result.id: result for result in audit.claims},
        papers=reading.by_paper(audit.claims),
        pictured=sorted((r for r in audit.claims if r.plots), key=_has_only_studies),
        causes=causes,
        waiting=waiting,
        standing=conjecture.conjecture(audit),
        style=_asset("claim.css") + _asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def notebook_html(results: Sequence[Result]) -> str:
    fragment = _environment().get_template("notebook.html")
    return fragment.render(results=results, style=_asset("claim.css"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else reading.printable(value),
    )
    environment.globals.update(
        reading=reading,
        graph=graph,
        highlights=highlights,
        marks=_MARKS,
        conjecture_statement=conjecture.STATEMENT,
    )
    environment.filters.update(
        grade=_grade,
        short_id=short_id,
        prose=_prose,
        mathml=lambda latex: Markup(formulas.as_mathml(latex)),
        picture=picture,
        plots=page_plots,
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("verify.reports") / "templates" / name).read_text(encoding="utf-8"))


def _grade(result: Result) -> str:
    """The key of a claim's mark and colour."""
    return result.evidence if result.evidence and result.status is Status.PASS else result.status


def _prose(text: str) -> Markup:
    """Set the sub- and superscripts of plain-text mathematics, and leave snake_case alone.

    >>> print(_prose("Δ_{N−1} < 2^k N_R in my_claims.py"))
    Δ<sub>N−1</sub> &lt; 2<sup>k</sup> N<sub>R</sub> in my_claims.py
    >>> print(_prose("inf_F m^((k−1)/2) H^(3)"))
    inf<sub>F</sub> m<sup>(k−1)/2</sup> H<sup>(3)</sup>
    """
    text, parts, end = reading.printable(text), [], 0
    for match in _SCRIPT.finditer(text):
        tag = "sub" if match[0][0] == "_" else "sup"
        script = next(filter(None, match.groups()))
        parts += [text[end : match.start()], Markup("<{0}>{1}</{0}>").format(tag, _prose(script))]
        end = match.end()
    return Markup().join([*parts, text[end:]])


def _has_only_studies(result: Result) -> bool:
    return all(plot.y_label == STUDY_AXIS for plot in result.plots)


def page_plots(result: Result) -> list[Plot]:
    """A claim's convergence studies share one picture, with one guide for each order."""
    studies = [plot for plot in result.plots if plot.y_label == STUDY_AXIS]
    others = [plot for plot in result.plots if plot.y_label != STUDY_AXIS]
    if len(studies) < 2:
        return others + studies
    every = [series for study in studies for series in study.series]
    guides = {series.label: series for series in every if series.style == "dashed"}
    shared = (*(series for series in every if series.style != "dashed"), *guides.values())
    return [*others, studies[0].model_copy(update={"title": "Convergence", "series": shared})]


@lru_cache(maxsize=256)
def picture(plot: Plot) -> str:
    """A plot as the address of an image. It is kept, so a run can draw it ahead of the page."""
    from verify.reports.plots import page_svg  # half a second, which a run without plots saves

    return f"data:image/svg+xml;base64,{base64.b64encode(page_svg(plot)).decode()}"
