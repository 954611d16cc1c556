import sys

# The portable build has no other Python in which to run a pupil's file.
if getattr(sys, "frozen", False):
    from knnlab.exercises import child

    if sys.argv[1:2] == [child.FLAG]:
        child.main(sys.argv[2])

from knnlab.cli import main

sys.exit(main())
