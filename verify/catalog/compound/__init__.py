"""Claims of Vardeman's thesis."""
