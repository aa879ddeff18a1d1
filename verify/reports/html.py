"""An audit as one HTML page that needs no other file, and as a fragment for a notebook."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verify.outcomes import Evidence, Plot, Status
from verify.reports import conjecture, formulas, graph, reading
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
_MAIN_RESULTS = ("theorem", "proposition", "lemma", "corollary")


def audit_html(audit: Audit, *, strict: bool = False) -> str:
    script = _asset("report.js")
    page = _environment().get_template("report.html")
    return page.render(
        audit=audit,
        every={result.id: result for result in audit.claims},
        papers=reading.by_paper(audit.claims),
        unexpected=reading.unexpected(audit, strict=strict),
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
        reading=reading, graph=graph, marks=_MARKS, conjecture_statement=conjecture.STATEMENT
    )
    environment.filters.update(
        grade=_grade,
        short_id=_short_id,
        main_first=_main_first,
        mathml=lambda latex: Markup(formulas.as_mathml(latex)),
        picture=picture,
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("verify.reports") / "templates" / name).read_text(encoding="utf-8"))


def _grade(result: Result) -> str:
    """The key of a claim's mark and colour."""
    return result.evidence if result.evidence and result.status is Status.PASS else result.status


def _short_id(result: Result) -> str:
    return result.id.removeprefix(f"{result.place.paper.key}.")


def _main_first(results: Sequence[Result]) -> list[Result]:
    """For the few names that a summary has room for: the paper's own theorems, then its lemmas."""

    def rank(result: Result) -> tuple[bool, bool, int, str]:
        name = _short_id(result)
        kind = next((k for k, word in enumerate(_MAIN_RESULTS) if name.startswith(word)), 9)
        ours = not {"new", "control", "vacuous"}.isdisjoint(result.tags)
        return ours, not re.fullmatch(r"[a-z]+(-[a-z]?[\d.]+)+", name), kind, name

    return sorted(results, key=rank)


@lru_cache(maxsize=256)
def picture(plot: Plot) -> str:
    """A plot as the address of an image. It is kept, so a run can draw it ahead of the page."""
    from verify.reports.plots import page_svg  # half a second, which a run without plots saves

    return f"data:image/svg+xml;base64,{base64.b64encode(page_svg(plot)).decode()}"
