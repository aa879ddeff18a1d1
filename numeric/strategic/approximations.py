"""Large-n formulas for the test of section 4.3, as balls at flint's working precision.

Each gives the chance of a miss, 1 − power, which keeps its digits where the power is all but 1.
"""

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from numeric.strategic.enclosures import ball, inside, normal_cdf, ppf


@dataclass(frozen=True)
class Approximation:
    """For arms whose means are 2·half_gap apart and that share a variance."""

    half_gap: Fraction
    variance: Fraction
    n: int
    level: Fraction

    def shift(self) -> arb:
        """δ = (μ⁺ − μ⁻)√n/σ."""
        return 2 * ball(self.half_gap) * ball(self.n / self.variance).sqrt()

    def drift(self) -> arb:
        """α̂ₙ of Corollary 3.2."""
        return ball(self.half_gap) + self.shift()

    def sigma_hat(self) -> arb:
        """σ̂ of Corollary 3.2."""
        return ball(1 + 4 * self.half_gap**2 / self.variance).sqrt()

    def noise_scale(self) -> arb:
        """sₙ = 1 + σ/√n: one step of the statistic has the standard deviation sₙ/√n."""
        return 1 + ball(self.variance / self.n).sqrt()

    def critical(self) -> arb:
        """z_α."""
        return self._quantile(-self.half_gap)

    def printed_miss(self) -> arb:
        """One minus (4.1)."""
        return inside(self.critical() / self.sigma_hat(), self.drift())

    def corrected_miss(self) -> arb:
        """The same with T̂ distributed as sₙ·B(α̂ₙ/sₙ, 0, 0)."""
        return inside(self.critical() / self.noise_scale(), self.drift() / self.noise_scale())

    def single_arm_miss(self) -> arb:
        """One minus (4.2)."""
        normal = self._quantile(Fraction(0))
        return normal_cdf(normal - self.shift()) - normal_cdf(-normal - self.shift())

    def _quantile(self, alpha: Fraction) -> arb:
        return -ppf(self.level / 2, alpha, Fraction(0), Fraction(0))
