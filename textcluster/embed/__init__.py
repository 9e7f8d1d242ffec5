"""Pretrained models, which turn a text into a vector."""
