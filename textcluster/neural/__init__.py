"""The first paper: pairs, encoders, the siamese network and its training."""
