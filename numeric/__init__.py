"""Priors, Δ_N, sweeps, the Bandit distribution and compound procedures. Usable alone."""
