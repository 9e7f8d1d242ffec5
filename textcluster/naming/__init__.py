"""Keywords, examples and names for clusters and themes."""
