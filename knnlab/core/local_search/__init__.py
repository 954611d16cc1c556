"""The engine of `search`: an iterated local search over groups, with a price on each cannot-link.

`driver` decides when to start afresh and when to stop, `walk` makes the trials of one start, and
`record` holds the improvements. `moves`, `descent`, `kempe`, `shakes` and `selection` are Numba
kernels over a `state.State`. Only `record` and `state` load without Numba.
"""
