"""What every part shares: checks of input, arrays, devices, scores and the tuned constants."""
