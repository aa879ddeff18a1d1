"""The papers' formulas as sympy objects, and the provers."""
