"""Changing and questioning a fitted model."""
