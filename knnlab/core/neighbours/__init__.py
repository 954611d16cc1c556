"""Exact nearest neighbours, their votes, the choice of k and the decision regions."""
