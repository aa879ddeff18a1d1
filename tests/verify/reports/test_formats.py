import io
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from numeric.errors import InputError
from verify.api import Plot, Series, audit_here, claim, converges, read_audit, render, write_reports
from verify.reports import reading, terminal
from verify.reports.formats import write_report
from verify.reports.html import page_plots
from verify.reports.plots import page_svg, save_plot


def test_each_claim_answers_one_of_the_referees_questions(sample):
    groups = reading.by_standing(sample.claims).values()
    assert [([result.id for result in group], reading.breakdown(group)) for group in groups] == [
        (["notes.lemma-1"], ""),
        (["notes.growth-corrected", "limits.euler"], "1 certified, 1 numerical"),
        (["notes.growth", "notes.square"], "1 false statement, 1 missing hypothesis"),
        (
            ["notes.cited", "limits.stalled", "limits.crashed"],
            "1 in error, 1 undecided, 1 cited or out of reach",
        ),
    ]


def test_errata_come_most_serious_first(sample):
    assert list(reading.errata(sample)) == ["false statements", "missing hypotheses"]


@pytest.mark.parametrize(("strict", "erratum"), [(False, "skipped"), (True, "failure")])
def test_junit_passes_only_what_passed(sample, strict, erratum):
    root = ElementTree.fromstring(render(sample, "junit", strict=strict))
    assert {case.get("name"): case[0].tag for case in root.iter("testcase") if len(case) > 1} == {
        "notes.cited": "skipped",
        "notes.growth": erratum,
        "notes.square": erratum,
        "limits.stalled": "error",
        "limits.crashed": "error",
    }
    counts = [int(root.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == [8, 2 * strict, 2, 3 - 2 * strict]


def test_any_text_can_be_stored_and_read_back(awkward, markup, tmp_path):
    write_reports(awkward, tmp_path)
    assert read_audit(tmp_path / "audit.json")["open"].reason == markup.replace("\ud800", "?")


def test_text_stays_text_in_xml(awkward, markup):
    root = ElementTree.fromstring(render(awkward, "junit"))
    assert root.find(".//error").get("message") == reading.printable(markup)
    picture = ElementTree.fromstring(page_svg(awkward["true"].plots[0]))
    assert "<u id=planted>" in "".join(picture.itertext())


def test_text_stays_text_in_markdown(awkward, markup):
    tokens = MarkdownIt("commonmark").enable("table").parse(render(awkward, "markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in inline} == {
        *("text", "code_inline", "html_inline"),
        *("link_open", "link_close", "strong_open", "strong_close"),
    }
    ids = [result.id for result in awkward.claims]
    assert {t.attrs["href"] for t in inline if t.type == "link_open"} == {f"#{id}" for id in ids}
    anchors = {t.content for t in inline if t.type == "html_inline"}
    assert anchors == {"</a>", *(f'<a name="{id}">' for id in ids)}
    assert reading.printable(markup) in [token.content for token in inline]
    assert [token.tag for token in tokens].count("h1") == 2  # the title's opening and closing


def test_text_stays_text_in_a_terminal(awkward):
    console = Console(file=io.StringIO(), width=400, markup=False)
    console.print(terminal.audit_view(awkward, width=400), terminal.list_view(awkward.claims))
    console.print(*map(terminal.claim_view, awkward.claims))
    assert "[bold]d[/bold]" in console.file.getvalue()
    assert not set("\x1b\x00\u202e") & set(console.file.getvalue())


def test_a_failed_write_keeps_the_old_report(sample, tmp_path, monkeypatch):
    def fill_the_disk(path, text, encoding):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    (tmp_path / "audit.md").write_text("old")
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write_report(sample, tmp_path / "audit.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [[], [0, 0], [-1, 1], [math.nan, math.inf], [1e-320, 1e308]])
def test_no_data_stops_a_picture(values, log):
    styles = ("line", "dashed", "points", "steps", "area")
    series = tuple(Series.of(style, values, values, style) for style in styles)
    plot = Plot(title="", x_label="x", y_label="y", series=series, log_x=log, log_y=log)
    texts = set(ElementTree.fromstring(page_svg(plot)).itertext())
    assert set(styles) <= texts


@pytest.mark.parametrize("labels", [[], ["height"]])
def test_a_legend_that_would_say_nothing_is_left_out(labels):
    series = [Series.of(label, [1], [1]) for label in labels]
    picture = page_svg(Plot(title="", x_label="x", y_label="height", series=series))
    assert list(ElementTree.fromstring(picture).itertext()).count("height") == 1


def test_the_studies_of_one_claim_share_a_picture():
    studies = [converges(lambda n: 1 / n, [1, 2, 4], rate=1, label=label) for label in "ab"]
    (plot,) = page_plots(audit_here(claim("c")(lambda: studies))["c"])
    assert [series.label for series in plot.series] == ["a", "b", "order 1"]


def test_a_plot_is_saved_as_its_name_says(sample, tmp_path):
    (plot,) = sample["limits.euler"].plots
    save_plot(plot, tmp_path / "new" / "plot.PNG")
    assert (tmp_path / "new" / "plot.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"must end in \.png"):
        save_plot(plot, tmp_path / "plot.gif")
