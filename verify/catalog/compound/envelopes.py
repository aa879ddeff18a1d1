"""Section 1 and Lemma 3: envelopes, the Γ^k construct and the estimator."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product

from numeric.compound import Construct, Problem, envelope
from numeric.compound.construct import Weights, Window
from verify.catalog import COMPOUND
from verify.catalog.compound.models import GLOSSARY, model, sequences
from verify.checks import Answer, for_all
from verify.claims import claim
from verify.outcomes import Outcome

_NOISES = ("observed", "lopsided noise", "three signals")


def _counts(states: Window, k: int) -> Counter[Window]:
    return Counter(states[start : start + k] for start in range(len(states) - k + 1))


def _best_of_all_rules(gamma: Construct, counts: Weights) -> Fraction:
    """The definition (3), as a route that shares nothing with the Bayes response."""
    contexts = list(gamma.contexts())
    choices = product(range(1, gamma.problem.actions + 1), repeat=len(contexts))
    rules = (dict(zip(contexts, actions, strict=True)) for actions in choices)
    return min(gamma.weighted_risk(rule, counts) for rule in rules)


def _same_rounds(problem: Problem, states: Window, k: int) -> Fraction:
    return envelope(problem, states[3 - k :], k).value


def _mean_over_own_windows(problem: Problem, states: Window, k: int) -> Fraction:
    return envelope(problem, states, k).value / (len(states) - k + 1)


def _own_presample(problem: Problem, states: Window, k: int) -> Fraction:
    return envelope(problem, ((), (2,), (1, 1))[k - 1] + states[2:], k).value


@claim(
    "compound.envelope-ordering",
    COMPOUND.at("section 1.2"),
    formula=r"\Psi^k(G^k_N) \le \Psi^{k-1}(G^{k-1}_N)",
    given=["both envelopes cover the same rounds, after the same presample"],
    controls={
        "each k averages over its own complete windows": {"value": _mean_over_own_windows},
        "each k has a presample of its own": {"value": _own_presample},
    },
    full={"rounds": 8},
    note=GLOSSARY,
)
def envelope_ordering(
    value: Callable[[Problem, Window, int], Fraction] = _same_rounds, rounds: int = 4
) -> Outcome:
    """Looking one observation further back never raises the envelope."""

    def ordered(losses: str, noise: str, states: Window) -> Answer:
        values = [value(model(losses, noise), states, k) for k in (1, 2, 3)]
        return values == sorted(values, reverse=True), {"Ψ^1, Ψ^2, Ψ^3": values}

    lengths = range(3, rounds + 3)
    cases = (
        {"losses": losses, "noise": noise, "states": states}
        for losses, noise in product(("0-1 loss", "three actions"), _NOISES)
        for states in sequences(2, *lengths)
    )
    scope = f"all sequences of two states, N ≤ {rounds}, k ≤ 3, two losses, three kinds of noise"
    return for_all(cases, ordered, scope=scope)


def _blind_to_noise(gamma: Construct, counts: Weights) -> dict[Window, int]:
    return Construct(Problem(gamma.problem.losses), gamma.k).bayes_rule(counts)


@claim(
    "compound.gamma-construct",
    COMPOUND.at("(2) to (5)"),
    formula=r"\Psi^k(G^k_N) = G^k_N\,\tilde\sigma(G^k_N)",
    controls={"a rule that takes observations for states": {"respond": _blind_to_noise}},
    full={"rounds": 7},
    note=GLOSSARY,
)
def gamma_construct(
    respond: Callable[[Construct, Weights], dict[Window, int]] = Construct.bayes_rule,
    rounds: int = 3,
) -> Outcome:
    """The least risk of a fixed rule is the Bayes risk of the Γ^k problem at the counts of
    windows, and a Bayes response in each context attains it."""

    def equal(noise: str, k: int, states: Window) -> Answer:
        gamma, counts = Construct(model("three actions", noise), k), _counts(states, k)
        values = {
            "best of all rules": _best_of_all_rules(gamma, counts),
            "Bayes rule": gamma.weighted_risk(respond(gamma, counts), counts),
            "envelope": envelope(gamma.problem, states, k).value,
        }
        return len(set(values.values())) == 1, values

    cases = (
        {"noise": noise, "k": k, "states": states}
        for noise, k in (("lopsided noise", 2), ("three signals", 2), ("observed", 3))
        for states in sequences(2, *range(k, k + rounds))
    )
    scope = f"three actions, all sequences of two states, N ≤ {rounds}, k = 2 or 3"
    return for_all(cases, equal, scope=scope)


def _raw_window(_: Construct, seen: Window) -> Weights:
    return {seen: 1}


@claim(
    "compound.product-estimator",
    COMPOUND.at("(6) and (7)"),
    formula=r"E\,\tilde t = e_{\text{window}},\qquad "
    r"\tau_k^2 = \max E\,\|\tilde t\|_1^2 = \tau_1^{2k}",
    given=["the observation laws are linearly independent"],
    controls={"the observed window as its own estimate": {"estimate": _raw_window}},
    full={"largest": 5},
    note="Display (7) is lost in our text. The definition of τ is the one that the proof of "
    "Theorem 1 needs.",
    tags=["reconstructed"],
)
def product_estimator(
    estimate: Callable[[Construct, Window], Weights] = Construct.estimate, largest: int = 3
) -> Outcome:
    """Products of an unbiased estimator of one state estimate a window of k states without bias,
    and their τ is the k-th power of the estimator's own."""

    def unbiased(noise: str, k: int) -> Answer:
        gamma, moments = Construct(model(noise=noise), k), []
        for window in gamma.windows():
            mean: dict[Window, Fraction] = defaultdict(Fraction)
            moments.append(Fraction(0))
            for seen, chance in gamma.law(window).items():
                terms = estimate(gamma, seen)
                moments[-1] += chance * sum(abs(Fraction(term)) for term in terms.values()) ** 2
                for place, term in terms.items():
                    mean[place] += chance * term
            if {place: term for place, term in mean.items() if term} != {window: 1}:
                return False, {"window": window, "mean at the window": mean[window]}
        return max(moments) == gamma.problem.tau_squared(k), {"τ²": max(moments)}

    noises, orders = (*_NOISES, "flipped 1 time in 4"), range(1, largest + 1)
    cases = ({"noise": noise, "k": k} for noise in noises for k in orders)
    squares = {noise: [model(noise=noise).tau_squared(k) for k in orders] for noise in noises}
    outcome = for_all(cases, unbiased, scope=f"four pairs of laws, every window, k ≤ {largest}")
    return outcome.adding(figures={"τ² for k = 1, 2, …": squares})


@claim(
    "compound.lemma-3",
    COMPOUND.at("Lemma 3"),
    formula=r"\Psi^k(G^k_N) = \sum_{c \in \Theta^{k-1}} \Psi^1(G^k_N \mid c)",
    given=["the states are observed"],
    controls={"noisy observations": {"models": [("three actions", "lopsided noise")]}},
    full={"rounds": 6},
    note="Our text shows the contexts with the exponent N − 1, which is damage for k − 1.",
)
def lemma_3(
    models: tuple[tuple[str, str], ...] = (("three states", "observed"),), rounds: int = 3
) -> Outcome:
    """With observed states, the envelope is the sum over contexts of the plain envelope of the
    states that followed each context."""

    def splits(losses: str, noise: str, states: Window) -> Answer:
        problem, counts = model(losses, noise), _counts(states, 2)
        each = range(1, problem.m + 1)
        parts = [problem.bayes_risk([counts[context, j] for j in each]) for context in each]
        whole = _best_of_all_rules(Construct(problem, 2), counts)
        return whole == sum(parts), {"best of all rules": whole, "by context": parts}

    def cases() -> Iterator[dict[str, object]]:
        for losses, noise in models:
            for states in sequences(model(losses).m, *range(2, rounds + 2)):
                yield {"losses": losses, "noise": noise, "states": states}

    return for_all(cases(), splits, scope=f"all sequences of three states, k = 2, N ≤ {rounds}")
