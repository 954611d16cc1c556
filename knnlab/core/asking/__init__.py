"""Choosing the pair of points whose answer should help most, and measuring how much it does.

knowledge   what the links already settle
strategies  `next_question`, and the ways of choosing it
doubt       the way of `spread`
inquiry     the loop: question, answer, clusters
curve       learning curves, for which the classes answer
"""
