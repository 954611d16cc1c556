"""A lab for k-nearest neighbours and for clustering with pairwise constraints."""
