"""Berry's Bernoulli two-armed bandit."""
