"""Expert classes: one file for each, on the seams in `base` (the tree) and `machine` (states)."""
