"""From vectors to groups: the number of clusters, the clusters and their themes."""
