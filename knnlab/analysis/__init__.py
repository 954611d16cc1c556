"""Studies of a document or a result: comparisons, risks, links, and the number of clusters."""
