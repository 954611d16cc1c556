"""The lines of pseudo-code that several k-means methods share."""

from knnlab.core.algorithm import Line
from knnlab.i18n import msg

START = Line(msg("Choose k starting centres"))
REPEAT = Line(msg("Repeat:"))
MOVE = Line(msg("Move each centre to its cluster’s mean"), 1)
UNTIL = Line(msg("Until no point changes cluster"))
IN_ORDER = Line(msg("For each point, in row order:"), 1)
FOLLOW = Line(msg("If its group is placed, follow it"), 2)
DEAD_END = msg("If none is allowed: dead end, repair")
