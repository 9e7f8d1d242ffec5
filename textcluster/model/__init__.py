"""A fitted model: how it is fitted, what it holds, and how it labels, names and is saved."""
