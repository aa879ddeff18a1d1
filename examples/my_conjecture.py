"""With equal means, is the less observed arm's advantage at most N times that at N = 2?

banditproof sweep examples/my_conjecture.py --lattice 60
"""

from numeric.berry.search import Conjecture, N, delta, left, right

conjecture = Conjecture(
    "linear-growth",
    given=[right.observations <= left.observations, right.mean == left.mean],
    claim=delta <= N * (right.variance - left.variance),
)
