"""The second paper: OPTICS k-Xi, its metrics and their ensemble. Nothing here imports PyTorch."""
