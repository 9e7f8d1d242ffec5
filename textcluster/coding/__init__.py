"""Fits that start from categories which are known already."""
