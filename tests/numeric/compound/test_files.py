from fractions import Fraction

import pytest

from numeric.compound import read_problem
from numeric.errors import InputError

LOSSES = "action,dry,wet\nwalk,0,1.5\nride,0.25,0.5\n"
STATES = "state\ndry\nwet\nwet\ndry\n"
LAWS = "state,bright,dark\ndry,0.75,0.25\nwet,0.1,0.9\n"


@pytest.fixture
def read(tmp_path):
    def read(losses=LOSSES, states=STATES, laws=LAWS):
        files = {"losses.csv": losses, "states.csv": states, "laws.csv": laws}
        for name, text in files.items():
            (tmp_path / name).write_text(text or "", encoding="utf-8", newline="")
        return read_problem(*(tmp_path / name for name, text in files.items() if text is not None))

    return read


@pytest.mark.parametrize(
    "text",
    [
        LOSSES,
        "0,1.5\n0.25,0.5",
        "dry,wet\n0,3/2\n1/4,1/2\n",
        "walk,0,1.5\nride,0.25,0.5\n",
        "dry,wet\nwalk,0,1.5\nride,0.25,0.5\n",
        "\ufeffLosses in euros;;\r\n\r\n;dry;wet\r\nwalk;0;1,5\r\n;;\r\nride;0,25;0,5\r\n",
        "Losses\n0\t1.5\n\n0.25\t0.5\n",
        "action,1,2\n1,0,1.5\n2,0.25,0.5\n",
        ",1,2\nwalk,0,1.5\nride,0.25,0.5\n",
        ",dry,wet\n0,0,1.5\n1,0.25,0.5\n",
        "Our losses, in euros\nwalk,0,1.5\nride,0.25,0.5\n",
    ],
)
def test_losses_however_they_are_saved(read, text):
    problem = read(text, "1\n2\n").problem
    assert problem.losses == ((0, Fraction(3, 2)), (Fraction(1, 4), Fraction(1, 2)))


@pytest.mark.parametrize(
    "text",
    [
        STATES,
        "1\n2\n2\n1",
        "1,2,2,1\n",
        "states;dry;wet;wet;dry\n",
        "Weather\n1.0\n2.0\n2e0\n1\n",
        "\ufeffThe first four days\r\n\r\nState\r\n DRY \r\n\r\nWet\r\nwet\r\ndry\r\n",
        "Week 12\n\ndry\nwet\n2\n1\n",
        "day,true state,note\n2024-01-01,dry,\n2024-01-02,wet,cold\nWed,wet,\nThu,dry,\n",
        "1;dry\n2;wet\n3;wet\n4;dry\n",
        "round,value\n1,1\n2,2\n3,2\n4,1\n",
    ],
)
def test_states_however_they_are_saved(read, text):
    assert read(states=text).states.tolist() == [1, 2, 2, 1]


@pytest.mark.parametrize(
    "text", [LAWS, "3/4;1/4\n10%;90%\n", "WET,0.1,0.9\ndry,0.75,0.25\n", "a,0.75,0.25\nb,0.1,0.9"]
)
def test_laws_are_matched_to_states_by_name_or_else_by_order(read, text):
    assert [law[0] for law in read(laws=text).problem.laws] == [Fraction(3, 4), Fraction(1, 10)]


def test_names(read):
    named = read()
    assert (named.action_names, named.observation_names) == (("walk", "ride"), ("bright", "dark"))
    assert read("action,dry,wet\nwalk,0,1\n,1,0\n").action_names == ("walk", "2")
    assert read("sec,gel\u00e9\n0,1\n1,0\n", "gele\u0301\nsec\n", None).states.tolist() == [2, 1]
    assert read("0,1\n1,0\n").state_names == ("dry", "wet")
    assert read("action,0,1\na,0,1\nb,1,0\n", "0\n1\n1\n", None).states.tolist() == [1, 2, 2]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"losses": "0,1\n\n1,0,2\n"}, "losses.csv, row 3: it has 3 cells, and 2 are expected"),
        ({"losses": "0\n1,0\n2,0\n"}, "row 1: it has 1 cell, and 2 are expected"),
        ({"losses": "a,dry,wet\nwalk,,\nride,0,1\n"}, "row 2: it has 1 cell"),
        ({"losses": "a,b,c\n0,1\n1,0\n"}, "row 1: the header has 3 cells"),
        ({"losses": "dry,wet\n0,1\n1,x\n"}, "row 3: .* not 'x'"),
        ({"losses": "dry,wet\n0,1\n-1,0\n"}, "row 3: the loss -1 is negative"),
        ({"losses": "0\n1\n"}, "row 1: .* two states or more"),
        ({"losses": "dry,Dry\n0,1\n", "laws": None}, "row 1: two states have the name 'Dry'"),
        ({"losses": "0,1\n1,0\n", "laws": "dry,1,0\ndry,0,1\n"}, "row 2: two states have"),
        ({"losses": "dry,wet,a\n0,1,walk\n1,0,ride\n"}, "row 2: column 3 holds text.*'walk'"),
        ({"losses": LOSSES + "Total,0.25,2\n"}, "row 4: 'Total' looks like a total"),
        ({"losses": "plan,dry,wet\n1,0,1\n2,1,0\n"}, "row 2: the column 'plan' may hold losses or"),
        ({"states": "state\ndry\n\nhail\n"}, "states.csv, row 4: 'hail' is an unknown state"),
        ({"states": "hail\ndry\n"}, "row 1: 'hail' is an unknown state.*make it 'state'"),
        ({"states": "state\nhail and snow\ndry\n"}, "row 2: 'hail and snow' is an unknown"),
        ({"states": "n/a\n1\n2\n"}, "row 1: 'n/a' is an unknown state"),
        ({"states": "NaN\n1\n2\n"}, "row 1: 'NaN' is an unknown state"),
        ({"states": "1,2,0,1\n"}, r"row 1: '0' \(cell 3\) is an unknown state"),
        ({"states": "1\n1.5\n"}, "row 2: '1.5' is an unknown state"),
        ({"states": "day,state\n1,dry\n2,\n"}, "row 3: its state is missing"),
        ({"states": "1,2\n2,1\n"}, "row 1: there are several columns"),
        ({"states": "state\n"}, "holds no states"),
        ({"losses": "0,1\n1,0\n", "laws": None}, "row 2: 'dry' .* a header above the losses"),
        ({"laws": "x,y\n0.5,0.5\n0.7,0.7\n"}, "laws.csv, row 3: .* they sum to 7/5, not 1$"),
        ({"laws": "0.33,0.66\n0,1\n"}, "row 1: .* as a fraction"),
        ({"laws": "1.5,-0.5\n0,1\n"}, "row 1: .* -1/2 is negative"),
        ({"laws": "0.5,0.5\n\n1/2,1/2\n"}, "row 3: this law is linearly dependent"),
        ({"laws": "wet,1,1\ndry,0,1\n"}, "row 1: its entries are not probabilities"),
        ({"laws": "1,0\n0,1\n1,0\n"}, "row 3: the losses have 2 states"),
        ({"laws": "dry,1,0\ndamp,0,1\n"}, "row 2: the state 'damp' is not in"),
    ],
)
def test_messages_name_the_row_and_the_cause(read, files, message):
    with pytest.raises(InputError, match=message):
        read(**files)
