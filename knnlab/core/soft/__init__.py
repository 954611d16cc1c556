"""The mathematics of the methods that may break a link.

For all of them:
    bonds            the links, given and implied, as a signed matrix
    shared           the option `propagate`, and the notes on broken links
For `pck` and `mpck`:
    penalised        Lloyd’s loop with a price on each broken link
    assignment       the cheapest clusters for the linked points
    choice           the step of one point
For `spectral`, in the order of a run:
    similarity       the graph S
    embedding        S′ and its eigenvectors, which `eigen` finds and `multigrid` hastens
    embedded_kmeans  the k-means that follows, and its flat picture
    stages           the other steps
"""
