"""A teacher's own practical: their solution is the specification, and a class is marked by it.

Start at `reference`, which records the solution's calls as a `Practical`. `marks` replays them on
each file that `hand_ins` finds, and `compare` judges each answer. `handout` is the pupils' version.
"""
