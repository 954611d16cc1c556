"""Exact nearest neighbours, their votes, the choice of k and the decision regions.

parameters         the options of `knn` and `choose_k`
distances, search  the k nearest points
votes              the class that they elect
classifier         the two together, without steps
explanation, ties  why one query gets its class, and what a tie could have changed
answers            the classes of all of a problem’s queries
assessment         right and wrong marks, the confusion matrix and warnings
folds, validation  the score of each k on hidden points
study              the steps of `choose_k`
regions            the decision map
"""
