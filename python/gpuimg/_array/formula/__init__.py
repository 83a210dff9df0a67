"""Pointwise formulas, written in Python's syntax and run as one pass over the pixels."""
