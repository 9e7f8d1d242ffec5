"""Correcting a fitted model, one typed step at a time."""
