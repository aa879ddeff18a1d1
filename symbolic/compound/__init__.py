"""The formulas and proofs of Vardeman's thesis."""
