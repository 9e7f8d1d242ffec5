"""From clusters to findings: trends, comparisons, tags, sides, new subjects and the summary."""
