"""Choosing the pair of points whose answer should help most, and measuring how much it does."""
