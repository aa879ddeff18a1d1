"""A sweep as files: its certificate, a certificate for each counterexample, and a CSV table."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from numeric.berry.search import Sweep, Witness
from numeric.files import replacing
from numeric.rationals import decimal_text
from verify.certificates.records import digest

CERTIFICATE, TABLE, CHECKPOINT = "sweep.json", "sweep.csv", "checkpoint.sqlite"


def witness_fields(witness: Witness, digits: int) -> dict[str, Any]:
    horizon, right, left, measure = witness.case
    fields = {"N": horizon, "right": right, "left": left, "measure": measure}
    if witness.delta is None:  # only screened, in floats
        return fields | {"margin": witness.margin.as_json()}
    return fields | {
        "delta": witness.delta.as_json(digits),
        "margin": witness.margin.as_json(digits),
    }


def sweep_document(sweep: Sweep) -> dict[str, Any]:
    """It holds no time and no machine's name, so equal sweeps give equal files."""

    def tightest(witness: Witness | None) -> dict[str, Any]:
        return {"tightest": witness and witness_fields(witness, sweep.digits)}

    document = {
        "format": "banditproof-sweep",
        "version": 1,
        "conjecture": sweep.conjecture.as_json(),
        "range": sweep.domain.model_dump(mode="json"),
        "digits": sweep.digits,
        **sweep.counts._asdict(),
        "counterexamples": [witness_fields(each, sweep.digits) for each in sweep.counterexamples],
        **tightest(sweep.tightest),
        "by_horizon": [
            {"N": n, **counts._asdict(), **tightest(sweep.tightest_at.get(n))}
            for n, counts in sweep.counts_at.items()
        ],
    }
    return document | {"digest": digest(document)}


def sweep_table(sweep: Sweep) -> str:
    """A row for each horizon. Priors stand in brackets, or spreadsheets would read 1,1 as 1.1."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        ["N", *sweep.counts._fields, "margin", "relative_margin", "right", "left", "measure"]
    )
    for n, counts in sweep.counts_at.items():
        cells = [""] * 5
        if witness := sweep.tightest_at.get(n):
            _, right, left, measure = witness.case
            cells = [decimal_text(witness.margin.midpoint, 10), f"{witness.relative_margin:.10g}"]
            cells += [f"[{right}]", f"[{left}]", measure if measure == "beta" else f"[{measure}]"]
        writer.writerow([n, *counts, *cells])
    return text.getvalue()


def save_sweep(sweep: Sweep, folder: Path | str) -> list[Path]:
    """Write the certificate, the table and the witnesses, and return their paths."""
    texts = {CERTIFICATE: _json(sweep_document(sweep)), TABLE: sweep_table(sweep)}
    header = {"format": "banditproof-witness", "version": 1}
    for number, witness in enumerate(sweep.counterexamples, 1):
        fields = {"conjecture": sweep.conjecture.as_json(), **witness_fields(witness, sweep.digits)}
        texts[f"witness-{number}.json"] = _json(header | fields)
    for name, text in texts.items():
        with replacing(Path(folder, name)) as draft:
            draft.write_text(text, encoding="utf-8")
    return [Path(folder, name) for name in texts]


def _json(document: dict[str, Any]) -> str:
    """A line for each key, and for each item of a list."""

    def lines(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {lines(x)}' for key, x in document.items()) + "\n}\n"
