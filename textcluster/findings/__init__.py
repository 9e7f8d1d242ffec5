"""From clusters to findings: comparisons, tags, sides, new subjects and the summary."""
