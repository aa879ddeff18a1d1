from verify.api import Erratum, Evidence, Fault, Paper, audit_here, claim, fails, holds
from verify.reports.highlights import highlights

PLACE = Paper(key="p", title="A paper").at("")


def test_theorems_come_first_and_a_correction_does_not_pass_for_the_original():
    erratum = Erratum(fault=Fault.FALSE_STATEMENT, correction="p.lemma-a1", consequence="")
    run = audit_here(
        claim("p.printed", PLACE, erratum=erratum)(
            lambda: fails(Evidence.CERTIFIED, method="m", witness={"n": 1})
        ),
        *(
            claim(f"p.{name}", PLACE)(lambda: holds(Evidence.PROOF, method="m", scope="all"))
            for name in ("side-result", "lemma-a1", "theorem-3-1", "theorem-4")
        ),
    )
    names = [name for name, _ in highlights(run, run.claims[1:])]
    assert names == ["Theorem 3.1", "4", "Lemma A1 (corrected)", "side result"]
