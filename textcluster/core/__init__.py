"""What every part shares: arrays, devices, checkpoints, checks of input and the tuned constants."""
