from hypothesis import given
from hypothesis import strategies as st

from verify.claims import OWN_CLAIMS
from verify.reports.graph import graphs
from verify.results import Result

PAIRS = st.sets(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda p: p[0] < p[1]))


@given(PAIRS, st.permutations(range(12)))
def test_every_dependency_is_drawn_once_and_through_no_other_claim(pairs, order):
    every = {
        str(n): Result(
            id=str(n),
            place=OWN_CLAIMS.at(""),
            text="",
            status="UNCHECKED",
            uses=[str(used) for used, user in pairs if user == n],
        )
        for n in order
    }
    drawn = []
    for nodes, edges in graphs(list(every.values()), every):
        for start, end in edges:
            drawn.append((int(start.result.id), int(end.result.id)))
            assert start.y < end.y
            assert not [node for node in nodes if node.x == start.x and start.y < node.y < end.y]
    assert sorted(drawn) == sorted(pairs)
