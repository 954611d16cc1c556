"""A limit on work that is counted, not timed, so that every machine gives the same answer."""

from knnlab.core.control import Control


class OutOfWork(Exception):
    """Raised by the `Budget` that runs out."""


class Budget:
    """A unit is about one visit of a link from Python: a few million take a second."""

    def __init__(self, units: int, control: Control) -> None:
        self.left = units
        self.control = control

    def spend(self, units: int) -> None:
        self.control.check()
        self.left -= units
        if self.left < 0:
            raise OutOfWork
