"""What the links say by themselves, before any clustering.

groups        the closure of the links, on which the rest builds
feasibility   can k clusters keep every link?
colouring     that question on a graph, put to `backtracking`, `cliques` and `heuristics` in turn
conflicts     from a proof of “no” to a few given links
propagation   the implied links; `merging` is its rule that depends on k
forest        the chains of links that explain a conflict or an implied link
budget        the limit on the work of those searches
measures      informativeness and coherence
link_matrix   the links as a sparse matrix; `soft` is what the soft methods share
random_links  links drawn from the classes; `from_columns` makes them from a table
"""
