"""Checks of the claims in the source texts."""
