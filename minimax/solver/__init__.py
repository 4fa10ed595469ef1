"""Backward induction: two engines, one rule."""
