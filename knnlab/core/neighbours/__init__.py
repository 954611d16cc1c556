"""Exact nearest neighbours, their votes and their decision regions, for `knn` and `choose_k`.

parameters    the options that both have
metrics       the distances; `textbook` has some in plain Python
search, scan  the k nearest points, by a tree or without
votes         the class that they elect
classifier    the two together, without steps
explanation   why one query gets its class, and what a tie could have changed
answers       the classes of all of a problem’s queries, their sentences, and the confusion matrix
regions       the decision map
"""
