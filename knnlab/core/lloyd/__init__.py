"""Lloyd’s loop, which the k-means family shares, and its version for hard constraints.

loop             `Lloyd`, the class to derive from: starts, iterations and stopping
frame            the state between two phases, from which steps are made
nearest          the step of a point that takes its nearest centre
refill           what happens to an emptied cluster
hard             `HardLloyd`, which keeps every link through the next four files
placement        one assignment: each group in turn takes its nearest allowed cluster
board            the state of that assignment
repair           the ways out of its dead ends
story            its steps
distance_matrix  the matrix D of `medoids`
"""
