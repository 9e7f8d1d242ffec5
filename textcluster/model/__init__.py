"""A fitted model: its state, its one rule of assignment, the whole fit, and saving."""
