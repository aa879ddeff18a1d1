"""Stored results, and the code that checks them again without the engine."""
