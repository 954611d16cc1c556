"""A lab for k-nearest neighbours and for clustering with pairwise constraints."""

__version__ = "1.0.0"
