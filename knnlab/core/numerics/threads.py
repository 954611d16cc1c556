"""Threads: to share NumPy's work out, and to stay cancellable while a library works."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any, TypeVar

from knnlab.core.control import Control

T = TypeVar("T")
_FEWEST_PARTS = 4  # for a thread
_lock = Lock()
_one_at_a_time = Lock()  # or abandoned calls would pile up while a slider is dragged


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def shared_out(work: Callable[[Sequence[slice]], T], parts: Sequence[slice]) -> list[T]:
    """`work` on shares of the parts, in as many threads as a matrix product may use.

    Meanwhile a product uses one thread, so that the work between the products is shared too.
    """
    if len(parts) < 2 * _FEWEST_PARTS:
        return [work(parts)]
    with _lock:  # a second caller finds one thread allowed, so only the first restores the limit
        allowed = min((library["num_threads"] for library in _blas().info()), default=1)
        count = min(allowed, len(parts) // _FEWEST_PARTS)
        limit = _blas().limit(limits=1) if count > 1 else None
    if limit is None:
        return [work(parts)]
    ends = [len(parts) * share // count for share in range(count + 1)]
    with limit, ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, [parts[start:stop] for start, stop in pairwise(ends)]))


def cancellable(call: Callable[[], T], control: Control) -> T:
    """The result of a call that nothing can interrupt. Cancel leaves it to end in its thread."""

    def in_turn() -> T:
        with _one_at_a_time:
            control.check()
            return call()

    thread = ThreadPoolExecutor(1)
    future = thread.submit(in_turn)
    thread.shutdown(wait=False)
    while not wait([future], timeout=0.05).done:
        control.check()
    return future.result()
