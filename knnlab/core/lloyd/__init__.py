"""Plain k-means, and all that its family shares. Read `loop` first.

The arithmetic:
    loop                 Lloyd's loop, and the choice among starts
    solver               its phases, which a method replaces: above all, the assignment
    placement            COP's rule, which keeps every link, and its ways out of a dead end

The telling:
    narrator             a whole run: a step for each phase, built with `steps`, then the result
    assignment_narrator  the steps of a placement
"""
