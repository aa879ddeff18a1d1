"""The formulas of Chen, Feng and Zhang as sympy objects."""
