"""What the links say by themselves, before any clustering. Read `groups` first.

groups        the closure of the links, on which the rest builds
feasibility   can k clusters keep every link?
colouring     that question on a graph, put to `exact_search` and to a tabu search in turn
beliefs       where each group likely belongs, for `colouring` and for methods given many links
conflicts     the few given links behind a “no”, or behind an implied link
propagation   the implied links
measures      informativeness and coherence
link_matrix   the links as a sparse matrix; `soft` is what the soft methods share
random_links  links drawn from the classes; `from_columns` makes them from a table
heirs         the links that deleted rows pass on
"""
