"""Exact nearest neighbours, their votes and their decision regions, for `knn` and `choose_k`.

parameters         the options that both have
metrics            the distances; `textbook` has some in plain Python
search, scan       the k nearest points, by a tree or without
votes              the class that they elect
classifier         the two together, without steps
answers            the classes of all of a problem’s queries
explanation, ties  why one query gets its class, and what a tie could have changed
assessment         sentences on the answers, right and wrong marks, and the confusion matrix
regions            the decision map
predictor          what the map, Risks and Neighbours ask
"""
