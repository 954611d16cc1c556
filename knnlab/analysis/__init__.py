"""Studies that run a document several times: comparisons, risks, and measures of links."""
