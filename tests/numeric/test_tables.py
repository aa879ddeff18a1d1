from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numeric.errors import InputError
from numeric.tables import parse_table, read_table


def numbers(text):
    header, body = parse_table(text, "file.csv").split_header()
    return header, [[body.number(cell, line) for cell in cells] for line, cells in body]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.5,1\n2,-0.25\n",
        "a;b\r\n0,5;1\r\n2;-0,25\r\n",
        "a\tb\r0,5\t1\r2\t−0,25",
        'a,b\n"0,5",1\n2,"-0,25"\n',
        "Losses; in euros\na,b\n1/2,1\n2,-1/4\n",
        "Losses, in euros;;\n;;\na;b;\n\n50%;1;\n2;-25 %;\n;;\n",
        ' "a" , "b" \n 0.5 , 1 \n   \n2,\t-2.5e-1\n',
        ",,\n,a,b\n,.5,1\n,2,-0.25\n",
        "sep=;\na;b\n0.5;1\n2;-0.25\n",
    ],
)
def test_every_way_of_saving_gives_the_same_numbers(text):
    assert numbers(text) == (("a", "b"), [[Fraction(1, 2), 1], [2, Fraction(-1, 4)]])


def test_a_lone_cell_is_a_title_above_wide_rows_and_a_header_above_a_column():
    assert numbers("Losses\n0,1\n1,0\n") == (None, [[0, 1], [1, 0]])
    assert numbers("Losses\nvalue\n3\n") == (("value",), [[3]])


def test_rows_keep_their_lines(tmp_path):
    path = tmp_path / "saved.csv"
    path.write_bytes("\ufeffé,b\r\n\r\n1,2\r\n,\r\n3,4\r\n".encode())
    assert list(read_table(path)) == [(1, ("é", "b")), (3, ("1", "2")), (5, ("3", "4"))]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.250,3", Fraction(5, 4)),
        ("1,250;3", Fraction(5, 4)),
        ("1.250;0.5", Fraction(5, 4)),
        ("1,250\t0,5", Fraction(5, 4)),
        ("0.125;3", Fraction(1, 8)),
    ],
)
def test_three_decimals_are_read_when_the_file_shows_its_mark(text, value):
    assert numbers(text)[1][0][0] == value


@pytest.mark.parametrize("text", ["1.250;3", "1.250;0,5", '"1,250",3', "1,250\t3", "1,250;0.5"])
def test_a_mark_that_may_group_thousands_is_refused(text):
    with pytest.raises(InputError, match=r"file.csv, row 1: 1.250 may be a decimal or .* 1250"):
        numbers(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n\n3,x\n", r"row 3: .* not 'x'"),
        ("1;2\n3;1.234,5\n", r"row 2: .* not '1.234,5'"),
        ('1,2\n"3,4\n5,6\n', "row 2: check its quotes"),
        ("\n , \n", "is empty"),
        ("a,b\n", "holds no numbers"),
    ],
)
def test_messages_name_the_row_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        numbers(text)


def test_a_ragged_row_is_named():
    with pytest.raises(InputError, match="row 3: it has 1 cell, and 2 are expected"):
        parse_table("1,2\n3,4\n5,\n").require_width(2)


def test_unreadable_files_are_refused(tmp_path):
    path = tmp_path / "wide.csv"
    with pytest.raises(InputError, match="cannot read"):
        read_table(path)
    path.write_text("1,2", encoding="utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        read_table(path)


@given(
    st.lists(st.lists(st.fractions(), min_size=2, max_size=2), min_size=1), st.sampled_from(",;\t")
)
def test_written_fractions_come_back(rows, separator):
    assert numbers("\n".join(separator.join(map(str, row)) for row in rows)) == (None, rows)
