"""Berry's two-armed bandit: the paper's formulas, and its proofs in the proof kit."""
