"""Cutting work into parts that are small in memory and in time."""

from collections.abc import Iterator

from knnlab.core.control import Control

_BLOCK_NUMBERS = 200_000  # handled between two checks for cancellation


def blocks(count: int, numbers_each: int, control: Control) -> Iterator[slice]:
    size = max(1, _BLOCK_NUMBERS // max(1, numbers_each))
    for start in range(0, count, size):
        control.check()
        yield slice(start, start + size)
