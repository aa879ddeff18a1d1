"""Claims about Berry's two-armed bandit."""
