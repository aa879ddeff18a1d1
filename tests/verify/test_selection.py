import pickle
import re
from pathlib import Path

import pytest

from numeric.errors import InputError
from verify.api import Erratum, Fault, claim, unchecked
from verify.selection import run_file, select

HEADER = "from verify.api import *\n"


def made(id, **details):
    return claim(id, **details)(lambda: unchecked("only selected"))


@pytest.fixture
def file(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(HEADER + source, encoding="utf-8")
        return str(tmp_path / "mine.py")

    return write


def test_a_claim_brings_what_it_rests_on_and_its_correction():
    erratum = Erratum(fault=Fault.SLIP, correction="fixed", consequence="None.")
    claims = (
        made("base"),
        made("fixed", uses="base"),
        made("printed", erratum=erratum),
        made("other"),
    )
    assert list(select([*claims, "print*"])) == ["base", "fixed", "printed"]


@pytest.mark.parametrize("graph", [{"a": "a"}, {"a": "b", "b": "c", "c": "a"}])
def test_a_cycle_is_refused(graph):
    with pytest.raises(InputError, match="rest on each other"):
        select([made(id, uses=used) for id, used in graph.items()])


def test_an_erratum_cannot_correct_itself():
    with pytest.raises(InputError, match="its own correction"):
        made("a", erratum=Erratum(fault=Fault.SLIP, correction="a", consequence="None."))


def test_a_missing_dependency_is_refused():
    with pytest.raises(InputError, match="a refers to b"):
        select([made("a", uses="b")])


def test_a_misspelt_id_gets_a_hint():
    with pytest.raises(InputError, match=r"did you mean my-lemma\?"):
        select([made("my-lemma"), "my-lema"])


def test_no_claim_of_a_file_drops_out(file):
    source = "for n in range(3):\n    @claim(f'c{n}')\n    def same_name(): pass\n"
    assert list(select([file(source)])) == ["c0", "c1", "c2"]


def test_nor_does_one_that_a_helper_of_this_package_makes(file):
    source = """
helpers = {"__name__": "verify.helpers", "claim": claim}
exec("def make(id): claim(id)(lambda: None)", helpers)
helpers["make"]("unnamed")
"""
    assert list(select([file(source)])) == ["unnamed"]


def test_a_files_functions_can_be_pickled_as_numbas_cache_needs(file):
    helper = run_file(Path(file("def helper(): pass\n"))).helper
    assert pickle.loads(pickle.dumps(helper)) is helper


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = (\n", "mine.py, line 2: '(' was never closed"),
        ("\nimport nowhere\n", "mine.py, line 3: ModuleNotFoundError"),
        ("def f():\n    return 1 / 0\nf()\n", "mine.py, line 3: ZeroDivisionError"),
        ("raise SystemExit\n", "mine.py, line 2: SystemExit"),
        ("@claim\ndef f(): pass\n", "line 2: a claim needs an id"),
        ("@claim('a b')\ndef f(): pass\n", "line 2: the claim id 'a b'"),
        ("@claim('a', seconds=0)\ndef f(): pass\n", "line 2: the time limit"),
        (
            "@claim('a', controls=[{'k': 1}])\ndef f(): pass\n",
            "line 2: the control 'k = 1' does not fit the check of a",
        ),
        ("@claim('a', controls={'k': 1})\ndef f(k=0): pass\n", "line 2: a control is a dict"),
        ("@claim('a')\ndef f(k): pass\n", "line 2: the check of a needs a default"),
        ("@claim('a', erratum='typo')\ndef f(): pass\n", "line 2: "),
        (
            "@claim('a')\ndef f(): pass\n@claim('a')\ndef f(): pass\n",
            "two claims have the id a: mine.py, line 2 and mine.py, line 4",
        ),
        ("@claim('a', full={'n': 9})\ndef f(k=0): pass\n", "argument 'n' (it takes k)"),
        ("@claim('a', uses='b')\ndef f(): pass\n", "mine.py, line 2: a refers to b"),
        ("@claim('a', uses=[print])\ndef f(): pass\n", "line 2: a may use only claims"),
        ("@claim('a', Paper(key='p', title='P'))\ndef f(): pass\n", "line 2: the place of a"),
        ("x = 1\n", "defines no claim"),
    ],
)
def test_a_fault_in_a_file_is_named(file, source, message):
    with pytest.raises(InputError, match=re.escape(message)) as refusal:
        select([file(source)])
    assert "\n" not in str(refusal.value)
