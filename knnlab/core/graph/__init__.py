"""Graphs of nearest neighbours, and the linear algebra done on them."""
